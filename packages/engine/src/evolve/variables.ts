import type { Json, JsonObject } from '@millrace/feel';
import type { Activation, VariableStore } from '../state/activation.ts';
import type { InstanceState } from '../state/instance.ts';
import { partNames } from '../state/parts.ts';
import { getOwn, setOwn } from '../state/records.ts';

/** Part of the state's format: with another threshold, a history would fold to another state. */
const LARGE_VALUE_BYTES = 8192;

/** The size of a value as JSON in UTF-8. */
export function sizeOf(value: Json): number {
  const text = JSON.stringify(value);
  let bytes = text.length;
  if (!/[\u0080-\uffff]/.test(text)) return bytes;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    const isSurrogate = unit >= 0xd800 && unit <= 0xdfff;
    if (unit > 0x7f) bytes += unit <= 0x7ff || isSurrogate ? 1 : 2;
  }
  return bytes;
}

// A snapshot is a copy that the engine made, so it does not count against the user's limit.
function count(state: InstanceState, scope: Activation, bytes: number): void {
  if (scope.role !== 'snapshot') state.variableBytes += bytes;
}

function dropVariable(state: InstanceState, scope: Activation, name: string): void {
  const small = getOwn(scope.variables, name);
  if (small !== undefined) count(state, scope, -name.length - sizeOf(small));
  const large = getOwn(scope.large, name);
  if (!large) return;
  count(state, scope, -name.length - large.bytes);
  if (!large.shared) state.parts[large.part] = undefined;
  delete scope.large?.[name];
}

export function storeVariables(state: InstanceState, scope: Activation, variables: JsonObject): void {
  for (const [place, [name, value]] of Object.entries(variables).entries()) {
    dropVariable(state, scope, name);
    const bytes = sizeOf(value);
    count(state, scope, name.length + bytes);
    if (bytes <= LARGE_VALUE_BYTES) {
      setOwn((scope.variables ??= {}), name, value);
      continue;
    }
    const part = partNames.value(state.events, place);
    state.parts[part] = value;
    setOwn((scope.large ??= {}), name, { part, bytes });
    delete scope.variables?.[name];
  }
}

export function dropVariables(state: InstanceState, scope: Activation): void {
  for (const name in scope.variables) dropVariable(state, scope, name);
  for (const name in scope.large) dropVariable(state, scope, name);
}

export const copyOf = ({ variables, large }: VariableStore): VariableStore => ({
  variables: { ...variables },
  large: Object.fromEntries(Object.entries(large ?? {}).map(([name, value]) => [name, { ...value }])),
});
