import type { OwnRequest } from '@millrace/api';
import { CircleCheck, CircleDashed, CircleSlash, CircleX, TriangleAlert, Undo2, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

/** A request's status, as its requester would tell them apart. */
export type State = Exclude<OwnRequest['status'], 'continued'> | 'parked' | 'withdrawing' | 'compensated';

export function stateOf({ status, outcome, parked, isWithdrawing }: OwnRequest & { isWithdrawing?: boolean }): State {
  if (status === 'running' || status === 'continued') {
    if (parked) return 'parked';
    return isWithdrawing ? 'withdrawing' : 'running';
  }
  return status === 'completed' && outcome === 'compensated' ? 'compensated' : status;
}

export const titleOf = ({ title, processName }: OwnRequest): string => title || processName;

// Finished is not green: the answer may well be no.
const LOOKS: Record<State, [LucideIcon, string]> = {
  running: [CircleDashed, '--app-accent'],
  parked: [TriangleAlert, '--app-warning'],
  withdrawing: [Undo2, '--app-accent'],
  completed: [CircleCheck, '--mantine-color-text'],
  compensated: [Undo2, '--mantine-color-dimmed'],
  canceled: [CircleSlash, '--mantine-color-dimmed'],
  terminated: [CircleSlash, '--mantine-color-dimmed'],
  timedOut: [CircleX, '--app-danger'],
  failed: [CircleX, '--app-danger'],
};

export function StateIcon({ state, size = 16 }: { state: State; size?: number }): ReactNode {
  const [Icon, colour] = LOOKS[state];
  return <Icon size={size} style={{ color: `var(${colour})` }} aria-hidden />;
}
