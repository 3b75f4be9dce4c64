import { routes, type Page, type Person, type ResponseOf } from '@millrace/api';
import { mayReceive, rightsOn } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { hasRole } from '../access/principal.ts';
import { Directory, type Account } from '../accounts/directory.ts';
import { Database } from '../database/database.ts';
import { invalid } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { actorOf, actorOfMember } from '../inbox/actors.ts';
import { Places } from '../inbox/cases/places.ts';
import { TaskCommands } from './task-commands.ts';

type Done = Promise<ResponseOf<'claimTask'>>;

const MAX_PEOPLE = 20;
/** Some of those found will be barred, or have no inbox. */
const MAX_LOOKED_AT = 200;

const hasInbox = (account: Account): boolean => !account.disabled && hasRole(account, routes.searchInbox.roles);

/** Who holds a task, and how urgent it is. */
@Injectable()
export class AssignmentsService {
  constructor(
    private readonly commands: TaskCommands,
    private readonly database: Database,
    private readonly directory: Directory,
    private readonly places: Places,
  ) {}

  hold(call: Call<'claimTask' | 'releaseTask'>, type: 'ClaimTask' | 'ReleaseTask'): Done {
    return this.commands.send(call, (serial) => ({ type, serial, actor: actorOf(call.principal) }));
  }

  async handOver(call: Call<'reassignTask' | 'delegateTask'>, type: 'ReassignTask' | 'DelegateTask'): Done {
    const { to: wanted, note } = call.body;
    const [account] = (await this.directory.find(call.namespace.id, [wanted.toLowerCase()])).values();
    if (!account || !hasInbox(account)) {
      // A stranger to the task gets its 404, and so does not learn who has an account.
      await this.database.snapshot((sql) => this.places.openTask(sql, call));
      throw invalid('UNKNOWN_PERSON', `No one with the username "${wanted}" has an inbox here. Choose someone else.`);
    }
    const [actor, to] = [actorOf(call.principal), actorOfMember(account)];
    return this.commands.send(call, (serial) => ({ type, serial, actor, to, ...(note && { note }) }));
  }

  schedule(call: Call<'scheduleTask'>): Done {
    const read = (time: string | null | undefined): number | null | undefined =>
      time == null ? time : Date.parse(time);
    const { priority, dueAt, followUpAt } = call.body;
    const schedule = { priority, dueAt: read(dueAt), followUpAt: read(followUpAt) };
    return this.commands.send(call, (serial) => ({
      type: 'ScheduleTask',
      serial,
      actor: actorOf(call.principal),
      ...schedule,
    }));
  }

  async findPeople(call: Call<'findTaskPeople'>): Promise<Page<Person>> {
    const { action, text } = call.query;
    const actor = actorOf(call.principal);
    const task = await this.database.snapshot((sql) => this.places.openTask(sql, call));
    if (!rightsOn(task, actor)[action]) return { items: [], next: null };
    // A supervisor may give it to anyone who could be a delegate.
    const reach = actor.supervises ? 'delegate' : action;
    const among = reach === 'reassign' && { groups: task.candidateGroups ?? [], usernames: task.candidateUsers ?? [] };
    const found = await this.directory.search(call.namespace.id, { text, ...among, limit: MAX_LOOKED_AT });
    const holder = task.assignee ?? (action === 'delegate' ? actor.id : undefined);
    const fit = found.filter(
      (one) => hasInbox(one) && one.username !== holder && mayReceive(task, actorOfMember(one), reach),
    );
    return { items: fit.slice(0, MAX_PEOPLE).map(({ username, name }) => ({ username, name })), next: null };
  }
}
