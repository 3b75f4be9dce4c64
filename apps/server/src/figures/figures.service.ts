import type { Overview, Period, ProcessFigures } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import type { Sql } from '../database/sql.ts';
import { Models } from '../deployments/models.ts';
import { notFound } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { distinct, groupBy, must } from '../support/collections.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';
import { LookUps } from './look-ups.ts';
import { HAPPENINGS, PASSAGES, splitQueueName, type Measure } from './measures.ts';
import { MINUTE_MS, minuteOf, spanOf } from './periods.ts';
import { elementsOf, figuresOf, scopeOf, stepsOf, type Findings } from './report.ts';
import { Tallies, versionsIn, type Version } from './tallies.ts';

const LEVELS = ['running', 'parked', 'inDoubt', 'due', 'queuedIn'] as const;

type Report = Pick<Overview, 'period' | 'since' | 'at' | 'stepMs' | 'steps'>;
type ByProcess = { [Name in keyof Findings]: (Findings[Name][number] & { process: string })[] };

interface Question {
  namespace: Namespace;
  versions: Version[];
  version?: number;
  period: Period;
  now: number;
}

async function survey(sql: Sql, { namespace, versions, version, period, now }: Question): Promise<[Report, ByProcess]> {
  const span = spanOf(period, now);
  const tallies = new Tallies(sql, namespace.id, versions);
  const ids = new Map(versions.map(({ key, id }) => [key, id]));
  const sums = [...(await tallies.now(LEVELS, minuteOf(now))), ...(await tallies.over(HAPPENINGS, span))].map(
    (sum) => ({
      ...sum,
      process: must(ids.get(sum.definition), 'process'),
    }),
  );
  const of = (wanted: Measure): typeof sums => sums.filter(({ measure }) => measure === wanted);
  const having = (measure: Measure): string[] => distinct(of(measure).map(({ process }) => process));
  const queues = of('queuedIn').map(({ process, subject }) => ({ process, ...splitQueueName(subject) }));

  const lookUps = new LookUps(sql, namespace, version);
  const findings = {
    sums,
    justOverdue: await lookUps.justOverdue(having('running'), now),
    open: await lookUps.oldestOpen(having('running')),
    incidents: await lookUps.oldestIncidents(having('parked')),
    jobs: await lookUps.oldestWaitingJobs(queues),
  };
  const times = {
    period,
    since: toRfc3339(span.first * MINUTE_MS),
    at: toRfc3339(now),
    stepMs: span.grain * MINUTE_MS,
  };
  return [{ ...times, steps: stepsOf(await tallies.inSteps(HAPPENINGS, span), span) }, findings];
}

function splitByProcess(all: ByProcess): (id: string) => Findings {
  const split = <Item extends { process: string }>(items: Item[]): ((id: string) => Item[]) => {
    const groups = groupBy(items, ({ process }) => process);
    return (id) => groups.get(id) ?? [];
  };
  const [sums, justOverdue, open] = [split(all.sums), split(all.justOverdue), split(all.open)];
  const [incidents, jobs] = [split(all.incidents), split(all.jobs)];
  return (id) => ({
    sums: sums(id),
    justOverdue: justOverdue(id),
    open: open(id),
    incidents: incidents(id),
    jobs: jobs(id),
  });
}

/** How processes are doing. All the figures of one answer are of one moment, and none is behind. */
@Injectable()
export class FiguresService {
  constructor(
    private readonly database: Database,
    private readonly models: Models,
    private readonly clock: Clock,
  ) {}

  overview({ namespace, query: { period = '24h' } }: Call<'getOverview'>): Promise<Overview> {
    return this.database.snapshot(async (sql) => {
      const versions = await versionsIn(sql, namespace.id);
      const [report, findings] = await survey(sql, { namespace, versions, period, now: this.clock.now() });
      const findingsOf = splitByProcess(findings);
      const processes = versions
        .filter(({ id }, index) => versions[index - 1]?.id !== id)
        .map(({ id, name, version, targetMs }) => ({
          id,
          name,
          latestVersion: version,
          targetMs,
          figures: figuresOf(findingsOf(id), scopeOf(id), report.since),
        }));
      return { ...report, figures: figuresOf(findings, [], report.since), processes };
    });
  }

  process({ namespace, id, query: { period = '24h', version } }: Call<'getProcessFigures'>): Promise<ProcessFigures> {
    return this.database.snapshot(async (sql) => {
      const all = await versionsIn(sql, namespace.id, id);
      const versions = all.filter((one) => one.version === (version ?? one.version));
      const [[latest], [shown]] = [all, versions];
      if (!latest) throw notFound('UNKNOWN_PROCESS', `There is no process "${id}". Check the id, or deploy it.`);
      if (!shown) {
        throw notFound(
          'UNKNOWN_PROCESS',
          `Process "${id}" has no version ${version}. Its latest is ${latest.version}.`,
        );
      }
      const now = this.clock.now();
      const [report, findings] = await survey(sql, { namespace, versions, version, period, now });
      const tallies = new Tallies(sql, namespace.id, versions);
      const sums = [
        ...(await tallies.now(['activeAt', 'parkedAt'], minuteOf(now))),
        ...(await tallies.over(PASSAGES, spanOf(period, now))),
      ];
      const scope = scopeOf(id, version);
      const own = splitByProcess(findings)(id);
      return {
        id,
        name: shown.name,
        latestVersion: latest.version,
        targetMs: shown.targetMs,
        version: version ?? null,
        ...report,
        figures: figuresOf(own, scope, report.since),
        elements: elementsOf(sums, await this.models.process(sql, { key: shown.key, processId: id }), scope),
      };
    });
  }
}
