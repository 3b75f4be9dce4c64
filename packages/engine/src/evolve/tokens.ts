import type { Activation } from '../state/activation.ts';
import { getOwn, isEmpty, setOwn } from '../state/records.ts';

function count(scope: Activation, flowId: string, change: number): void {
  const tokens = (scope.tokens ??= {});
  const total = (getOwn(tokens, flowId) ?? 0) + change;
  if (total > 0) setOwn(tokens, flowId, total);
  else delete tokens[flowId];
}

function setGrants(scope: Activation, flowId: string, grants: number[][]): void {
  const byFlow = (scope.tokenGrants ??= {});
  if (grants.length > 0) setOwn(byFlow, flowId, grants);
  else delete byFlow[flowId];
  if (isEmpty(byFlow)) delete scope.tokenGrants;
}

export function addToken(scope: Activation, flowId: string, grants?: number[]): void {
  count(scope, flowId, 1);
  if (grants?.length) setGrants(scope, flowId, [...(getOwn(scope.tokenGrants, flowId) ?? []), grants]);
}

/** Of several tokens on a flow, one with grants is taken first. */
export const grantsOfNextToken = (scope: Activation, flowId: string): number[] =>
  getOwn(scope.tokenGrants, flowId)?.[0] ?? [];

export function takeToken(scope: Activation, flowId: string): void {
  count(scope, flowId, -1);
  const grants = getOwn(scope.tokenGrants, flowId);
  if (grants) setGrants(scope, flowId, grants.slice(1));
}

export function dropTokensWith(scope: Activation, grant: number): void {
  for (const [flowId, tokens] of Object.entries(scope.tokenGrants ?? {})) {
    const kept = tokens.filter((grants) => !grants.includes(grant));
    count(scope, flowId, kept.length - tokens.length);
    setGrants(scope, flowId, kept);
  }
}
