import {
  quoteText,
  type Durations,
  type ElementFigures,
  type Figure,
  type Figures,
  type Oldest,
  type Step,
} from '@millrace/api';
import type { Process } from '@millrace/bpmn';
import { splitKey } from '../storage/keys.ts';
import { groupBy } from '../support/collections.ts';
import { toRfc3339 } from '../time/clock.ts';
import type { Eldest } from './look-ups.ts';
import type { Amount, Measure } from './measures.ts';
import { MINUTE_MS, type Span } from './periods.ts';
import { amountOf, type Sum, type VersionSum } from './tallies.ts';

// Turns sums into the API's figures, each with the filter that finds its instances.

/** What is known of one process, or of all. */
export interface Findings {
  sums: Sum[];
  justOverdue: { count: number }[];
  open: Eldest[];
  incidents: Eldest[];
  jobs: (Eldest & { jobType: string })[];
}

/** The conditions that narrow a filter to a process, or to one of its versions. */
export const scopeOf = (id: string, version?: number): string[] => [
  `workflowType = ${quoteText(id)}`,
  ...(version === undefined ? [] : [`version = ${version}`]),
];

const figureOf = (count: number, ...conditions: string[]): Figure => ({ count, filter: conditions.join(' AND ') });

const durationsOf = ({ count, total, longest }: Amount): Durations =>
  count === 0 ? null : { count, meanMs: Math.round(total / count), longestMs: longest };

const eldestOf = <One extends Eldest>(all: One[]): One | undefined =>
  all.reduce<One | undefined>((eldest, one) => (eldest && eldest.since <= one.since ? eldest : one), undefined);

const placeOf = ({ since, key }: Eldest): NonNullable<Oldest> => ({
  since: since.toISOString(),
  executionId: splitKey(key).instanceKey,
});

export function figuresOf(findings: Findings, scope: string[], since: string): Figures {
  const amount = (measure: Measure): Amount => amountOf(findings.sums, measure);
  const now = (measure: Measure, condition: string): Figure => figureOf(amount(measure).count, ...scope, condition);
  const ended = (measure: Measure, condition: string): Figure =>
    now(measure, `${condition} AND closeTime >= '${since}'`);

  const overdue = now('due', "target = 'overdue'");
  for (const { count } of findings.justOverdue) overdue.count += count;
  const metTarget = ended('metTarget', "target = 'met'");
  const missedTarget = ended('missedTarget', "target = 'missed'");
  const judged = metTarget.count + missedTarget.count + overdue.count;
  const [open, incident, job] = [eldestOf(findings.open), eldestOf(findings.incidents), eldestOf(findings.jobs)];
  const waitingJobs = [...scope, 'jobWaitingSince IS NOT NULL'].join(' AND ');
  return {
    running: now('running', "status = 'running'"),
    parked: now('parked', 'parked = true'),
    overdue,
    inDoubt: { ...now('inDoubt', "effectState IN ('unknown', 'partial')"), effects: amount('inDoubt').total },
    started: now('started', `startTime >= '${since}'`),
    completed: ended('completed', "outcome = 'completed'"),
    compensated: ended('compensated', "outcome = 'compensated'"),
    failed: ended('failed', "status IN ('canceled', 'terminated', 'timedOut') AND replaced = false"),
    metTarget,
    missedTarget,
    share: judged === 0 ? null : metTarget.count / judged,
    oldestOpen: open ? placeOf(open) : null,
    oldestParked: incident ? placeOf(incident) : null,
    jobWait: durationsOf(amount('jobWait')),
    oldestWaitingJob: job ? { ...placeOf(job), jobType: job.jobType, filter: waitingJobs } : null,
  };
}

export function stepsOf(sums: (Sum & { step: number })[], { first, grain, steps }: Span & { steps: number }): Step[] {
  // Another node's clock may be just into the next step.
  const bySteps = groupBy(sums, ({ step }) => Math.min(step, steps - 1));
  return Array.from({ length: steps }, (_, step) => {
    const amount = (measure: Measure): Amount => amountOf(bySteps.get(step) ?? [], measure);
    return {
      from: toRfc3339((first + step * grain) * MINUTE_MS),
      started: amount('started').count,
      completed: amount('completed').count,
      compensated: amount('compensated').count,
      failed: amount('failed').count,
      metTarget: amount('metTarget').count,
      missedTarget: amount('missedTarget').count,
      incidents: amount('incidents').count,
      jobWait: durationsOf(amount('jobWait')),
    };
  });
}

/** The elements that have any figure: those of `process` in the order of its file, and then those of other versions. */
export function elementsOf(sums: VersionSum[], { nodes, flows }: Process, scope: string[]): ElementFigures[] {
  const byElement = groupBy(sums, ({ subject }) => subject);
  const ids = new Set([...nodes.keys(), ...flows.keys(), ...[...byElement.keys()].sort()]);
  return [...ids].flatMap((elementId) => {
    const own = byElement.get(elementId);
    if (!own) return [];
    const at = (measure: Measure, field: string): Figure =>
      figureOf(amountOf(own, measure).count, ...scope, `${field} = ${quoteText(elementId)}`);
    return {
      elementId,
      name: (nodes.get(elementId) ?? flows.get(elementId))?.name ?? null,
      kind: flows.has(elementId) ? 'sequenceFlow' : (nodes.get(elementId)?.kind ?? null),
      active: at('activeAt', 'activeElement'),
      parked: at('parkedAt', 'incidentElement'),
      visits: amountOf(own, 'visits').count,
      duration: durationsOf(amountOf(own, 'stay')),
    };
  });
}
