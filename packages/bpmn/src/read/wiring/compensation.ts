import { type CatchEvent, type FlowNode, isActivity } from '../../model/nodes.ts';
import type { Draft } from '../draft.ts';
import type { Associations } from './associations.ts';

export function wireCompensation(draft: Draft, associations: Associations): void {
  for (const node of draft.nodes) {
    if (!isActivity(node)) continue;
    const [event, ...others] = node.boundaryEvents.filter(({ triggers }) =>
      triggers.some(({ kind }) => kind === 'compensation'),
    );
    if (event) node.compensationHandlerId = handlerOf(draft, associations, event)?.id;
    for (const other of others) {
      const cause = `is a second compensation event on ${draft.sourceOf(node).label}.`;
      draft.sourceOf(other).report('INVALID_COMPENSATION', `${cause} Keep one, with a sub-process as its handler.`);
    }
  }
}

function handlerOf(draft: Draft, associations: Associations, event: CatchEvent): FlowNode | undefined {
  const source = draft.sourceOf(event);
  const [handler, another] = [...new Set(associations.get(source.element))]
    .map((element) => draft.nodeAt(element))
    .filter((node) => node && isActivity(node));
  if (!handler) {
    const mend = 'Draw an association, not a sequence flow, from it to the activity that undoes the work.';
    source.report('INVALID_COMPENSATION', `has no compensation handler. ${mend}`);
  } else if (another) {
    const mend = 'Keep one association, or put the activities in a sub-process.';
    source.report('INVALID_COMPENSATION', `is associated with more than one activity. ${mend}`);
  } else if (draft.parentOf(handler) !== draft.parentOf(event)) {
    const cause = `has its handler, ${draft.sourceOf(handler).label}, in another process or sub-process.`;
    source.report('INVALID_COMPENSATION', `${cause} Move the handler beside the activity that it undoes.`);
    return undefined;
  }
  return handler;
}
