import { includes, show } from './checks.ts';
import type { OpenWork } from './scenario-host.ts';
import type { Choice } from './scenario.ts';

/** The oldest job or task that fits, out of the element's open ones. If none does, it throws an error that says why. */
export function select<Work extends OpenWork>(open: Work[], { element, where, nth = 1 }: Choice, kind?: 'job'): Work {
  const matching = open.filter(({ variables }) => includes(variables, where));
  const fitting = matching.filter((work) => work.onOffer && work.kind === (kind ?? work.kind));
  const chosen = fitting[nth - 1];
  if (chosen) return chosen;
  if (fitting.length > 0)
    throw new Error(`"${element}" has no open ${kind ?? 'job or task'} ${nth}: only ${fitting.length}.`);
  if (open.length === 0) throw new Error(`"${element}" has no open ${kind ?? 'job or task'}.`);
  if (matching.some(({ onOffer }) => !onOffer)) {
    throw new Error(`The job of "${element}" is not on offer. Resolve its incident, or let its back-off pass.`);
  }
  if (matching.length > 0) throw new Error(`"${element}" is a user task, which can only be completed.`);
  const seen = open.map(({ variables }) =>
    Object.fromEntries(Object.entries(variables).filter(([name]) => Object.hasOwn(where ?? {}, name))),
  );
  throw new Error(`No open job or task of "${element}" sees ${show(where)}. Those that are open see ${show(seen)}.`);
}
