import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { Activation } from '../state/activation.ts';
import { keyNameOf, parentOf, type InstanceState } from '../state/instance.ts';

/**
 * Where an activation stands: the elements around it, each with its visit or iteration. A handler's path goes on from
 * that of the activity that it undoes, so it is the same whichever event throws the compensation, and however often.
 */
export function pathOf(state: InstanceState, activation: Activation): string {
  if (activation.restores) return `${activation.restores.path}/undo`;
  const parent = parentOf(state, activation);
  return parent ? `${pathOf(state, parent)}/${keyNameOf(state, activation.elementId)}#${activation.visit}` : '';
}

/** 128 bits, in hex. `part` tells apart several operations of one activation, such as its listeners. */
export function operationKeyOf(state: InstanceState, activation: Activation, part = ''): string {
  const { namespace, workflowId, run, caller, continues } = state.identity;
  // A call that is tried again is the same work, so its steps keep their keys unless they have been undone.
  const round = caller ? [caller.undoneCalls ?? 0, continues?.runs ?? 0] : run;
  const identity = JSON.stringify([namespace, workflowId, round, pathOf(state, activation), part]);
  return bytesToHex(sha256(utf8ToBytes(identity)).subarray(0, 16));
}
