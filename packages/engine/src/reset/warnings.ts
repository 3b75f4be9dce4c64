import { effectRoleOf, jobOf } from '@millrace/bpmn';
import type { Caution } from '../events.ts';
import { nameOf } from '../jobs/giving-up.ts';
import type { Reading } from '../run/reading.ts';
import { allEffects, effectOf, isStanding } from '../state/effects.ts';
import { openWaits } from '../state/instance.ts';
import { mayStand, type Sequel } from './sequel.ts';
import { measuresSpan } from './timers.ts';

const MAX_WARNINGS = 50;

type Warn = (code: string, about: { elementId: string }, message: (name: string) => string) => void;

function warnOfUndoing({ state }: Reading, { undoings, deeds, state: last }: Sequel, warn: Warn): void {
  const undoneSince = (step: { elementId: string }): void =>
    warn(
      'UNDONE_SINCE',
      step,
      (name) =>
        `${name} has been undone since, but the new run takes it as done. To do it again, go back to that step.`,
    );
  for (const undoing of undoings.values()) {
    if (!undoing.isFinished) {
      warn(
        'UNDO_UNFINISHED',
        undoing,
        (name) =>
          `Undoing ${name} has begun and not finished, so the step keeps its key. Check whether it still stands.`,
      );
    } else if (undoing.record <= state.events) undoneSince(undoing);
  }
  for (const [number, effect] of allEffects(state).entries()) {
    const isUndone = isStanding(effect.state) && effectOf(last, number).state === 'compensated';
    if (isUndone && !deeds.has(effect.operationKey)) undoneSince(effect);
  }
}

function warnOfDeeds({ process, state }: Reading, { deeds }: Sequel, now: number, warn: Warn): void {
  const open = new Set(openWaits(state, 'job').map(({ operationKey }) => operationKey));
  for (const deed of deeds.values()) {
    const node = process.nodes.get(deed.elementId);
    const retentionMs = (node && jobOf(node)?.effect?.keyRetentionMs) ?? Infinity;
    const role = node && effectRoleOf(node);
    if (mayStand(deed) && role !== 'retryable' && deed.compensates === undefined && !open.has(deed.operationKey)) {
      warn(
        'EFFECT_STANDS',
        deed,
        (name) =>
          `${name} has taken effect, or may have. If the new run ends without coming to that step, it compensates as if that had not happened.`,
      );
    }
    if (mayStand(deed) && now >= deed.since + retentionMs) {
      warn(
        'KEY_EXPIRED',
        deed,
        (name) => `The receiver may have forgotten the key of ${name} by now, so that step could take effect twice.`,
      );
    }
    if (deed.state === 'submitted') {
      warn(
        'ATTEMPT_RUNNING',
        deed,
        (name) => `A worker is at ${name} now. Its answer will be lost, and the new run may overlap with it.`,
      );
    }
    if (deed.isCanceled) {
      warn(
        'CALL_CANCELED',
        deed,
        (name) =>
          `The workflow that ${name} called is cancelled, so calling it again is new work. Check that it undoes all it did.`,
      );
    }
  }
}

function warnOfRun(kept: Reading, { messages, state: last }: Sequel, now: number, warn: Warn): void {
  const { state } = kept;
  const whole = { elementId: kept.process.id };
  for (const timer of openWaits(state, 'timer')) {
    const matters = timer.purpose === undefined || timer.purpose === 'executionTimeout';
    if (matters && timer.dueAt <= now && !measuresSpan(kept, timer)) {
      warn(
        'TIMER_DUE',
        timer,
        (name) => `The ${timer.purpose ? 'time-out of' : 'timer'} ${name} is past its date, and fires at once.`,
      );
    }
  }
  if (messages.size > 0) {
    const names = [...messages].slice(0, 10).map((name) => `"${name}"`);
    warn(
      'MESSAGES_TAKEN',
      whole,
      () =>
        `The new run does not get the messages that this one has taken since: ${names.join(', ')}. Send them again if it needs them.`,
    );
  }
  const [then, since] = [state.identity.definition.version, last.identity.definition.version];
  if (then !== since)
    warn(
      'OTHER_VERSION',
      whole,
      () => `The new run is on version ${then}, as this one was before it moved to version ${since}.`,
    );
  if (last.reset)
    warn(
      'EARLIER_RUNS',
      whole,
      () => 'This run comes from a reset itself. What only the earlier runs did is not listed, and keeps its keys too.',
    );
  const { caller } = last.identity;
  if (caller && last.status !== 'running') {
    warn(
      'CALLER_GONE',
      whole,
      () => `Its caller "${caller.workflowId}" no longer waits for it, and will not hear how the new run ends.`,
    );
  }
}

/** What an operator should know before a reset, besides which steps would run again. */
export function warningsOf(kept: Reading, sequel: Sequel, now: number): Caution[] {
  const found = new Map<string, Caution>();
  const warn: Warn = (code, { elementId }, message) =>
    void found.set(`${code} ${elementId}`, { code, elementId, message: message(nameOf(kept, { elementId })) });
  warnOfUndoing(kept, sequel, warn);
  warnOfDeeds(kept, sequel, now, warn);
  warnOfRun(kept, sequel, now, warn);
  return [...found.values()].slice(0, MAX_WARNINGS);
}
