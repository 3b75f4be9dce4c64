import type { ApprovalEvent, Event, EventOf } from '../events.ts';
import type { Activation } from '../state/activation.ts';
import type { Grant } from '../state/grants.ts';
import { activationOf, type InstanceState } from '../state/instance.ts';
import { partNames } from '../state/parts.ts';
import { isEmpty, must } from '../state/records.ts';
import { addToken, dropTokensWith } from './tokens.ts';

export const isApprovalEvent = (event: Event): event is ApprovalEvent => event.type.startsWith('Approval');

/** `taken` are the tokens that an activation was opened with. */
export function noteJoin(state: InstanceState, join: Activation, taken: { flowId: string; grants: number[] }[]): void {
  for (const grant of (join.grants ?? []).flatMap((id) => state.grants?.[id] ?? [])) {
    const others = taken
      .filter(({ grants }) => !grants.includes(grant.id))
      .map((token) => ({ join: join.id, ...token }));
    // A loop may pass the same join again.
    grant.joined = [
      ...grant.joined.filter(({ flowId }) => !others.some((other) => other.flowId === flowId)),
      ...others,
    ];
  }
}

export function dropGrant(state: InstanceState, id: number): void {
  state.parts[partNames.grant(id)] = undefined;
  delete state.grants?.[id];
  if (isEmpty(state.grants)) delete state.grants;
}

function add(state: InstanceState, event: EventOf<'ApprovalGranted'>): void {
  const { type: _type, grant: id, activation, values, ...facts } = event;
  (state.grants ??= {})[id] = { id, ...facts, joined: [], passed: [], uses: [] };
  state.parts[partNames.grant(id)] = values;
  activationOf(state, activation).yields = [id];
}

function use(state: InstanceState, grant: Grant, { carrier, job }: EventOf<'ApprovalUsed'>): void {
  const open = grant.uses.filter((one) => one.carrier in state.activations);
  if (open.length < grant.uses.length) grant.spent = true;
  grant.uses = [...open.filter((one) => one.carrier !== carrier), { carrier, ...(job && { job }) }];
}

function lapse(state: InstanceState, grant: Grant, { restored }: EventOf<'ApprovalLapsed'>): void {
  const scope = state.activations[grant.anchor?.scope ?? -1];
  if (scope) {
    dropTokensWith(scope, grant.id);
    for (const { flowId, grants } of restored) addToken(scope, flowId, grants);
  }
  const undone = new Set(grant.joined.map(({ join }) => join));
  dropGrant(state, grant.id);
  for (const other of Object.values(state.grants ?? {}))
    other.joined = other.joined.filter(({ join }) => !undone.has(join));
}

export function evolveGrants(state: InstanceState, event: ApprovalEvent): void {
  const grantOf = (id: number): Grant => must(state.grants?.[id], 'such grant');
  switch (event.type) {
    case 'ApprovalGranted':
      return add(state, event);
    case 'ApprovalAmended':
      state.parts[partNames.grant(event.grant)] = event.values;
      return;
    case 'ApprovalOutdated':
      grantOf(event.grant).outdated = true;
      return;
    case 'ApprovalsGathered':
      activationOf(state, event.activation).yields = event.grants;
      return;
    case 'ApprovalMoved': {
      const grant = grantOf(event.grant);
      grant.joined = [];
      if (event.anchor) grant.anchor = event.anchor;
      else delete grant.anchor;
      return;
    }
    case 'ApprovalsCarried':
      for (const grant of event.grants.map(grantOf)) {
        grant.passed = [...grant.passed, event.elementId];
        grant.toSkip = grant.toSkip.filter((id) => id !== event.elementId);
      }
      return;
    case 'ApprovalUsed':
      return use(state, grantOf(event.grant), event);
    case 'ApprovalReturned': {
      const grant = grantOf(event.grant);
      grant.uses = grant.uses.filter(({ carrier }) => carrier !== event.carrier);
      return;
    }
    case 'ApprovalLapsed':
      return lapse(state, grantOf(event.grant), event);
    case 'ApprovalClosed':
      return dropGrant(state, event.grant);
    default:
      throw new Error(`Unknown event ${JSON.stringify(event satisfies never)}: a newer Millrace wrote this history`);
  }
}
