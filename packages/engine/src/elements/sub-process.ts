import type { SubProcess } from '@millrace/bpmn';
import type { Behaviour } from '../run/behaviour.ts';
import { settleScope, startScope } from './scope.ts';

/** Embedded and event sub-processes, and transactions, which differ only in how they are entered and cancelled. */
export const subProcess: Behaviour<SubProcess> = { work: startScope, settle: settleScope };
