import { terminate } from '../run/closing.ts';
import { enter } from '../run/lifecycle.ts';
import type { Run } from '../run/run.ts';
import type { Grant } from '../state/grants.ts';
import { must } from '../state/records.ts';
import type { Lapse } from '../state/waits.ts';
import { ofGrant } from './granting.ts';

export interface Lapsed {
  grant: Grant;
  reason: Lapse;
}

/**
 * Takes back all that the lapsed grants set going, none of which has acted, and enters their approvals anew. So a new
 * answer, or new evidence, passes the gateways again, and may take another way.
 */
export function askAgain(run: Run, lapsed: Lapsed[]): void {
  const isAffected = (ids: number[] = []): boolean => lapsed.some(({ grant }) => ids.includes(grant.id));
  for (const activation of Object.values(run.state.activations)) {
    if (run.isOpen(activation) && isAffected(activation.grants)) terminate(run, activation);
  }
  const plans = lapsed.map(({ grant, reason }) => {
    const anchor = must(grant.anchor, 'place to ask again');
    // One that came after another lapsed approval is reached again from that one.
    const isFirst = anchor.scope in run.state.activations && !isAffected(anchor.grants);
    return { grant, reason, anchor, isFirst };
  });
  // Undoing a join strikes it from the other grants, so each token is restored once.
  for (const { grant, reason, isFirst } of plans.toSorted(
    (one, other) => Number(other.isFirst) - Number(one.isFirst),
  )) {
    const restored = isFirst ? grant.joined.filter(({ grants }) => !isAffected(grants)) : [];
    run.emit({ type: 'ApprovalLapsed', ...ofGrant(grant), reason, restored });
  }
  for (const { grant, reason, anchor, isFirst } of plans) {
    const scope = run.state.activations[anchor.scope];
    if (!isFirst || !scope) continue;
    const askedAgain = { reason, passed: [...grant.passed, ...grant.toSkip] };
    enter(run, scope, run.node(anchor.elementId), { grants: anchor.grants, askedAgain });
  }
}
