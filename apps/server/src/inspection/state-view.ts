import type { InstanceEffect, InstanceMoment, InstanceWait, QueryOf, VariableScope } from '@millrace/api';
import { allEffects, effectCount, lineage, valuesOf, type Activation, type Wait } from '@millrace/engine';
import { distinct } from '../support/collections.ts';
import { toRfc3339 } from '../time/clock.ts';
import { abridged } from './abridge.ts';
import type { Located } from './histories.ts';
import type { Path } from './path.ts';
import type { Replay } from './replay.ts';
import { isShown, joinsIn, waitView } from './waits.ts';

type Wanted = QueryOf<'getInstanceState'>;

const MAX_LISTED = 100;
const MAX_NAMES = 1000;

/** What needs someone comes first, and what only needs time comes last. */
const rankOf = ({ kind }: Wait): number => Number(kind !== 'incident') + Number(kind === 'timer');

const hasVariables = ({ variables = {}, large = {} }: Activation): boolean =>
  Object.keys(variables).length + Object.keys(large).length > 0;

function scopeView(replay: Replay, scope: Activation, { values }: Wanted): VariableScope {
  const { state, provenance } = replay;
  const variables = Object.entries(valuesOf(state, scope)).map(([name, value]) => ({
    name,
    ...(values === 'whole' ? { value } : abridged(value)),
    setBy: provenance.setterOf(state, scope, name),
  }));
  return { ...replay.placeOf(scope), variables: variables.sort((a, b) => a.name.localeCompare(b.name, 'en')) };
}

function effectsOf({ state }: Replay, { receipts }: Path): InstanceEffect[] {
  return [...allEffects(state).entries()].slice(-MAX_LISTED).map(([number, effect]) => {
    const { elementId, operationKey, role, since, compensates } = effect;
    const receipt = receipts.get(number);
    const { value, ...note } = receipt === undefined ? { value: undefined } : abridged(receipt);
    const facts = { elementId, operationKey, role, state: effect.state, since: toRfc3339(since), compensates };
    return { ...facts, receipt: value, ...note };
  });
}

/** The instance as it is at the replay's moment. */
export function stateView(
  { key, events }: Pick<Located, 'key' | 'events'>,
  replay: Replay,
  path: Path,
  wanted: Wanted,
): InstanceMoment {
  const { state } = replay;
  const { elementId } = wanted;
  const isWanted = (one: { elementId: string }): boolean => elementId === undefined || one.elementId === elementId;
  const isInside = (activation: Activation | undefined): boolean =>
    activation !== undefined && lineage(state, activation).some(isWanted);
  const isRelevant = (wait: Wait): boolean => isWanted(wait) || isInside(state.activations[wait.activation]);

  const activations = Object.values(state.activations);
  const open = Object.values(state.waits).filter((wait) => isShown(wait) && isRelevant(wait));
  open.sort((a, b) => rankOf(a) - rankOf(b));
  const joins = activations.flatMap((scope) =>
    joinsIn(replay, scope).filter((join) => isWanted(join) || isInside(scope)),
  );
  const waits: InstanceWait[] = [...open.slice(0, MAX_LISTED).map((wait) => waitView(key, replay, wait)), ...joins];
  const around = activations.filter((one) => one.id === 0 || isInside(one)).flatMap((one) => lineage(state, one));
  const scopes = distinct(around).filter((scope) => scope.id === 0 || hasVariables(scope));
  scopes.sort((a, b) => a.id - b.id);
  return {
    ...replay.moment,
    events,
    workflowType: state.identity.definition.processId,
    status: state.status,
    path: path.result(replay),
    waits: waits.slice(0, MAX_LISTED),
    waitCount: open.length + joins.length,
    keptMessages: distinct(state.inbox?.map(({ name }) => name) ?? []).slice(0, MAX_LISTED),
    scopes: scopes.slice(0, MAX_LISTED).map((scope) => scopeView(replay, scope, wanted)),
    scopeCount: scopes.length,
    variableNames: [...replay.provenance.names].slice(0, MAX_NAMES).sort(),
    effects: effectsOf(replay, path),
    effectCount: effectCount(state),
  };
}
