import { Module, type DynamicModule } from '@nestjs/common';
import { AccessController } from './access/access.controller.ts';
import { ApiKeys } from './access/api-keys.service.ts';
import { AccessConfig } from './access/config.ts';
import { Gate } from './access/gate.ts';
import { Namespaces } from './access/namespaces.service.ts';
import { accounts } from './accounts/index.ts';
import { actions } from './actions/index.ts';
import { alerts } from './alerts/index.ts';
import { audit } from './audit/index.ts';
import { backup } from './backup/index.ts';
import { bulk } from './bulk/index.ts';
import { Chores } from './cluster/chores.ts';
import { Peers } from './cluster/peers.ts';
import { Database } from './database/database.ts';
import { DecisionsController } from './decisions/decisions.controller.ts';
import { DecisionsService } from './decisions/decisions.service.ts';
import { Catalogs } from './deployments/catalog.ts';
import { DeployedFiles } from './deployments/deployed-files.ts';
import { DeploymentsController } from './deployments/deployments.controller.ts';
import { DeploymentsService } from './deployments/deployments.service.ts';
import { Models } from './deployments/models.ts';
import { ProcessDiagrams } from './deployments/process-diagrams.ts';
import { figures } from './figures/index.ts';
import { Errands } from './follow-ups/errands.ts';
import { Lanes } from './follow-ups/lanes.ts';
import { Relay } from './follow-ups/relay.ts';
import { inbox } from './inbox/index.ts';
import { IncidentGroups } from './incidents/incident-groups.ts';
import { IncidentsController } from './incidents/incidents.controller.ts';
import { IncidentsService } from './incidents/incidents.service.ts';
import { ParkedReader } from './incidents/parked-reader.ts';
import { inspection } from './inspection/index.ts';
import { InstanceStore } from './instances/instance-store.ts';
import { WaitSearch } from './instances/wait-search.ts';
import { JobsController } from './jobs/jobs.controller.ts';
import { JobsService } from './jobs/jobs.service.ts';
import { Polls } from './jobs/polls.ts';
import { LedgerController } from './ledger/ledger.controller.ts';
import { LedgerService } from './ledger/ledger.service.ts';
import { Limits } from './limits.ts';
import { MailConfig } from './mail/config.ts';
import { mail } from './mail/index.ts';
import { MessagesController } from './messages/messages.controller.ts';
import { MessagesService } from './messages/messages.service.ts';
import { PostOffice } from './messages/post-office.ts';
import { Redirections } from './messages/redirections.ts';
import { UnmatchedMessages } from './messages/unmatched.ts';
import { migration } from './migration/index.ts';
import { Hints } from './operations/hints.ts';
import { Housekeeping } from './operations/housekeeping.ts';
import { Metrics } from './operations/metrics.ts';
import { OperationsController } from './operations/operations.controller.ts';
import { Outages } from './operations/outages.ts';
import { OutboundPolicy } from './outbound/index.ts';
import { projects } from './projects/index.ts';
import { Hindrances } from './queues/hindrances.ts';
import { QueueLists } from './queues/queue-lists.ts';
import { QueuesController } from './queues/queues.controller.ts';
import { Roster } from './queues/roster.ts';
import { RulesService } from './queues/rules.service.ts';
import { Idempotency } from './receipts/idempotency.ts';
import { region } from './region/index.ts';
import { releases } from './releases/index.ts';
import { requests } from './requests/index.ts';
import { search } from './search/index.ts';
import { setAside } from './set-aside/index.ts';
import { KeySource } from './storage/key-source.ts';
import { Shutdown } from './support/shutdown.ts';
import { tasks } from './tasks/index.ts';
import { Clock } from './time/clock.ts';
import { Alarms } from './timers/alarms.ts';
import { Scheduler } from './timers/scheduler.ts';
import { TestClockController } from './timers/test-clock.controller.ts';
import { TestClockService } from './timers/test-clock.service.ts';
import { web } from './web/index.ts';
import { Closings } from './workflows/closings.ts';
import { Results } from './workflows/results.ts';
import { HistoryReader } from './workflows/history-reader.ts';
import { WorkflowReader } from './workflows/workflow-reader.ts';
import { WorkflowsController } from './workflows/workflows.controller.ts';
import { WorkflowsService } from './workflows/workflows.service.ts';
import { Commits } from './write-path/commits.ts';
import { Writer } from './write-path/writer.ts';

const FEATURES = [
  accounts,
  actions,
  alerts,
  audit,
  backup,
  bulk,
  figures,
  inbox,
  inspection,
  mail,
  migration,
  projects,
  region,
  releases,
  requests,
  search,
  setAside,
  tasks,
  web,
];

@Module({
  controllers: [
    AccessController,
    DecisionsController,
    DeploymentsController,
    IncidentsController,
    JobsController,
    LedgerController,
    MessagesController,
    OperationsController,
    QueuesController,
    TestClockController,
    WorkflowsController,
    ...FEATURES.flatMap(({ controllers }) => controllers),
  ],
  providers: [
    [ApiKeys, Gate, Namespaces],
    [Catalogs, DecisionsService, DeployedFiles, DeploymentsService, Models, ProcessDiagrams],
    [Commits, Idempotency, InstanceStore, KeySource, Writer],
    [Errands, Lanes, Relay],
    [IncidentGroups, IncidentsService, JobsService, LedgerService, ParkedReader, Polls, WaitSearch],
    [Hindrances, QueueLists, Roster, RulesService],
    [MessagesService, PostOffice, Redirections, UnmatchedMessages],
    [Alarms, Scheduler, TestClockService],
    [Closings, Results, HistoryReader, WorkflowReader, WorkflowsService],
    [Chores, Peers],
    [Hints, Housekeeping, Metrics, Outages, Shutdown],
    ...FEATURES.map(({ providers }) => providers),
  ].flat(),
})
export class ServerModule {
  static on(
    database: Database,
    clock: Clock,
    limits: Limits,
    mailConfig: MailConfig,
    access: AccessConfig,
    outbound: OutboundPolicy,
  ): DynamicModule {
    const providers = [
      { provide: Database, useValue: database },
      { provide: Clock, useValue: clock },
      { provide: Limits, useValue: limits },
      { provide: MailConfig, useValue: mailConfig },
      { provide: AccessConfig, useValue: access },
      { provide: OutboundPolicy, useValue: outbound },
    ];
    return { module: ServerModule, providers };
  }
}
