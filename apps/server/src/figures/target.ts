import type { InstanceState } from '@millrace/engine';

/** When an instance should have ended. A run that another has taken over from has no say in how its workflow ends. */
export const targetTimeOf = ({ startedAt, targetMs, status }: InstanceState): number | null =>
  targetMs === undefined || status === 'continued' ? null : startedAt + targetMs;
