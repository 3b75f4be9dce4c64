import type { Alert } from '@millrace/api';
import { digestOf } from '../storage/hashes.ts';
import { toRfc3339 } from '../time/clock.ts';

/** Something that is wrong now. */
export interface Finding extends Pick<Alert, 'text' | 'count'> {
  /** The same at every check for as long as it lasts: a cause, a process or a job type, never one instance. */
  subject: string;
  workflowType?: string;
  jobType?: string;
  filter?: string;
}

export interface Watched extends Finding {
  since: number;
  clearedAt?: number;
  /** A message has said that it is firing. */
  isTold?: true;
}

/** What a rule remembers from one check to the next. An alert is forgotten once its clearing has been told. */
export interface Watch {
  alerts: Watched[];
  checkedAt?: number;
  toldAt?: number;
}

export interface Review {
  watch: Watch;
  /** Each list that is not empty is one message. */
  fired: Watched[];
  cleared: Watched[];
}

/** For one rule. Whatever else it finds is one more alert. */
export const MAX_FIRING = 100;

const OVERFLOW: Finding = {
  subject: 'overflow',
  text: `This rule finds more than the ${MAX_FIRING} alerts that it follows one by one.`,
  count: 0,
};

const isFiring = ({ clearedAt }: Watched): boolean => clearedAt === undefined;

export const firing = ({ alerts }: Watch): Watched[] => alerts.filter(isFiring);

/** Those that are firing keep their places, so that no alert clears merely because a larger one has come. */
function admit(watch: Watch, findings: Finding[]): Finding[] {
  if (findings.length <= MAX_FIRING) return findings;
  const known = new Set(firing(watch).map(({ subject }) => subject));
  const rank = ({ subject }: Finding): number => (known.has(subject) ? 0 : 1);
  return [...findings.toSorted((one, other) => rank(one) - rank(other)).slice(0, MAX_FIRING), OVERFLOW];
}

function update(watch: Watch, findings: Finding[], now: number): Watched[] {
  const before = new Map(watch.alerts.map((alert) => [alert.subject, alert]));
  const found = admit(watch, findings).map((finding) => {
    // One that comes back before its clearing was told has never stopped, as far as anyone has heard.
    const { since = now, isTold } = before.get(finding.subject) ?? {};
    before.delete(finding.subject);
    return { ...finding, since, isTold };
  });
  const gone = [...before.values()].map((alert) => ({ clearedAt: now, ...alert }));
  return [
    ...found,
    ...gone.filter(({ isTold }) => isTold),
    ...gone.filter(({ isTold }) => !isTold).slice(0, MAX_FIRING),
  ];
}

/** Compares a check's findings with what has been told. After a message, news waits until `quietMs` have passed. */
export function review(watch: Watch, findings: Finding[], now: number, quietMs: number): Review {
  const alerts = update(watch, findings, now);
  const fired = alerts.filter(({ isTold }) => !isTold);
  const cleared = alerts.filter((alert) => !isFiring(alert));
  const isQuiet = watch.toldAt !== undefined && now < watch.toldAt + quietMs;
  if (isQuiet || fired.length + cleared.length === 0) {
    return { watch: { ...watch, alerts, checkedAt: now }, fired: [], cleared: [] };
  }
  const told = alerts.filter(isFiring).map((alert): Watched => ({ ...alert, isTold: true }));
  return { watch: { alerts: told, checkedAt: now, toldAt: now }, fired, cleared };
}

export function alertView(ruleId: string, alert: Watched): Alert {
  const { subject, text, count, workflowType = null, jobType = null, filter = null, since, clearedAt } = alert;
  return {
    id: digestOf(ruleId, subject, since).toString('hex', 0, 12),
    text,
    count,
    workflowType,
    jobType,
    filter,
    since: toRfc3339(since),
    clearedAt: clearedAt === undefined ? null : toRfc3339(clearedAt),
  };
}
