import type { XmlElement } from '@millrace/xml';
import { jobOf, totalBackOffMs } from '../design/jobs.ts';
import { type Surroundings, surroundingsIn } from '../design/surroundings.ts';
import { type FlowNode, isActivity } from '../model/nodes.ts';
import type { JobDefinition, Timeouts } from '../model/values.ts';
import { MILLRACE } from '../read/namespaces.ts';
import { findExtension, type Source } from '../read/source.ts';
import { formatDuration } from '../time/format.ts';
import { catches, eachNode, type Rule } from './rule.ts';

/** Checks that what a job says of its effect, retries and time-outs fits together. */
export const jobSettings: Rule = eachNode((root, _, draft) => {
  if (root.kind !== 'process') return;
  for (const [node, surroundings] of surroundingsIn(root)) {
    const job = jobOf(node);
    if (!job) continue;
    const source = draft.sourceOf(node);
    if (job.effect?.role === 'compensable' && !surroundings.undoing) reportNoHandler(node, source);
    checkTimeouts(job.timeouts, source);
    if (job.retry.maxAttempts === 1) continue;
    checkDeadline(job, surroundings, source);
    checkRetention(job, surroundings, source);
  }
});

/** A thrown message may have its settings on its event definition. */
function settingOf({ element }: Source, name: string): XmlElement | undefined {
  const holders = [element, ...element.childrenNamed('messageEventDefinition')];
  return holders.map((holder) => findExtension(holder, MILLRACE, name)).find(Boolean);
}

function reportNoHandler(node: FlowNode, source: Source): void {
  // A compensation event that leads nowhere has its own error.
  if (isActivity(node) && node.boundaryEvents.some((event) => catches(event, 'compensation'))) return;
  const mend = 'Attach a compensation boundary event to it, associated with a handler, or change its role.';
  const cause = 'is compensable, but no handler undoes it.';
  source.report('COMPENSABLE_WITHOUT_HANDLER', `${cause} ${mend}`, settingOf(source, 'effect'));
}

/** Each time-out, with those whose span holds its own. */
const WITHIN = [
  ['scheduleToStart', ['scheduleToClose']],
  ['startToClose', ['scheduleToClose']],
  ['heartbeat', ['startToClose', 'scheduleToClose']],
] as const;

function checkTimeouts(timeouts: Timeouts, source: Source): void {
  for (const [inner, outers] of WITHIN) {
    const innerMs = timeouts[`${inner}Ms`] ?? 0;
    for (const outer of outers) {
      const outerMs = timeouts[`${outer}Ms`] ?? Infinity;
      if (innerMs <= outerMs) continue;
      const cause =
        `has a ${inner} time-out of ${formatDuration(innerMs)}, ` +
        `which its ${outer} of ${formatDuration(outerMs)} always comes before.`;
      const mend = `Shorten ${inner}, or lengthen ${outer}.`;
      source.report('CONTRADICTORY_TIMEOUTS', `${cause} ${mend}`, settingOf(source, 'timeouts'));
      break;
    }
  }
}

function checkDeadline({ timeouts, effect }: JobDefinition, { timer }: Surroundings, source: Source): void {
  if (timeouts.scheduleToCloseMs !== undefined || timer) return;
  const at = settingOf(source, 'retry') ?? (effect && settingOf(source, 'effect'));
  const mend = 'Add one, such as <millrace:timeouts scheduleToClose="1h" />, or an interrupting timer that covers it.';
  if (at) source.report('RETRIES_WITHOUT_DEADLINE', `is retried with no overall deadline. ${mend}`, at);
}

/** How long after the first attempt the last can begin, as far as the diagram says. */
function retrySpanMs({ retry, timeouts }: JobDefinition): number {
  if (typeof retry.maxAttempts !== 'number') return Infinity;
  const { scheduleToStartMs, startToCloseMs, scheduleToCloseMs } = timeouts;
  // Unless both the wait for a worker and the attempt are bounded, they can use up all the time that is allowed.
  if (scheduleToCloseMs !== undefined && !(scheduleToStartMs && startToCloseMs)) return Infinity;
  const retries = retry.maxAttempts - 1;
  return totalBackOffMs(retry, retries) + retries * ((scheduleToStartMs ?? 0) + (startToCloseMs ?? 0));
}

function checkRetention(job: JobDefinition, { timer, hasUnknownTimer }: Surroundings, source: Source): void {
  const retentionMs = job.effect?.keyRetentionMs;
  if (retentionMs === undefined || hasUnknownTimer) return;
  const spanMs = Math.min(retrySpanMs(job), job.timeouts.scheduleToCloseMs ?? Infinity, timer?.afterMs ?? Infinity);
  // With no bound at all, it is the missing deadline that is reported.
  if (spanMs <= retentionMs || spanMs === Infinity) return;
  const cause =
    `can be retried for ${formatDuration(spanMs)}, but its receiver forgets the operation key after ` +
    `${formatDuration(retentionMs)}, and then cannot tell a retry from a new request.`;
  const mend = 'Set scheduleToClose in millrace:timeouts to no more than keyRetention.';
  source.report('RETRIES_OUTLAST_KEY', `${cause} ${mend}`, settingOf(source, 'effect'));
}
