import type { ActionOf } from '@millrace/api';
import { isMovable, openWaits, type InstanceCommand, type TimerWait } from '@millrace/engine';
import { conflict } from '../http/api-error.ts';
import { waitKey } from '../storage/keys.ts';
import { distinct } from '../support/collections.ts';
import { readDuration, readTime } from '../time/durations.ts';
import type { Scene } from './scene.ts';

const MAX_NAMED = 10;

function chosen({ decider, copy }: Scene, wanted: { elementId?: string; key?: string }): Promise<TimerWait[]> {
  return copy.read(decider.sql, (state) => {
    const open = openWaits(state, 'timer');
    const found = open
      .filter((timer) => (wanted.key === undefined ? isMovable(timer) : wanted.key === waitKey(copy.key, timer.serial)))
      .filter(({ elementId }) => wanted.elementId === undefined || wanted.elementId === elementId);
    if (found.length > 0) return found;
    const others = distinct(open.filter(isMovable).map(({ elementId }) => `"${elementId}"`)).slice(0, MAX_NAMED);
    const advice = others.length > 0 ? `It has timers at ${others.join(', ')}.` : 'See what it waits for.';
    throw conflict('NO_SUCH_TIMER', `Workflow "${copy.workflowId}" has no such timer. ${advice}`);
  });
}

export async function firingOf(scene: Scene, action: ActionOf<'fireTimer'>): Promise<InstanceCommand> {
  return { type: 'FireTimersNow', serials: (await chosen(scene, action)).map(({ serial }) => serial) };
}

export async function reschedulingOf(scene: Scene, action: ActionOf<'rescheduleTimer'>): Promise<InstanceCommand> {
  const { now } = scene.decider;
  const { dueAt, dueIn, delayBy = '' } = action;
  const timeFor = (timer: TimerWait): number => {
    if (dueAt !== undefined) return readTime('dueAt', dueAt);
    if (dueIn !== undefined) return now + readDuration('dueIn', dueIn, now);
    return timer.dueAt + readDuration('delayBy', delayBy, timer.dueAt);
  };
  const timers = (await chosen(scene, action)).map((timer) => ({ serial: timer.serial, dueAt: timeFor(timer) }));
  return { type: 'RescheduleTimers', timers };
}
