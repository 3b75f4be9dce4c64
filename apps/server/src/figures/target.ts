import type { InstanceState } from '@millrace/engine';

/** Another run has taken over, so this one has no say in how its workflow ends. */
export const isSuperseded = ({ status, replaced }: InstanceState): boolean =>
  status === 'continued' || replaced === true;

/** When an instance should have ended. */
export const targetTimeOf = (state: InstanceState): number | null =>
  state.targetMs === undefined || isSuperseded(state) ? null : state.startedAt + state.targetMs;
