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

const hashOf = (parts: unknown[]): string => bytesToHex(sha256(utf8ToBytes(JSON.stringify(parts))).subarray(0, 16));

export const renewedKey = (operationKey: string, run: number): string => hashOf([operationKey, run]);

export function latestKey(renewed: Record<string, string> | undefined, operationKey: string): string {
  let key = operationKey;
  for (let next = renewed?.[key]; next !== undefined; next = renewed?.[key]) key = next;
  return key;
}

/** 128 bits, in hex. `part` tells apart several operations of one activation, such as its listeners. */
export function operationKeyOf(state: InstanceState, activation: Activation, part = ''): string {
  const { namespace, workflowId, run, caller, continues } = state.identity;
  // A call that is tried again is the same work, so its steps keep their keys unless they have been undone.
  const round = caller ? [caller.undoneCalls ?? 0, continues?.runs ?? 0] : (state.reset?.keyRun ?? run);
  return latestKey(state.reset?.renewed, hashOf([namespace, workflowId, round, pathOf(state, activation), part]));
}
