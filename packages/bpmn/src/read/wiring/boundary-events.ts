import { isActivity } from '../../model/nodes.ts';
import type { Draft } from '../draft.ts';
import { requireText } from '../values.ts';

export function attachBoundaryEvents(draft: Draft): void {
  for (const event of draft.nodes) {
    if (event.kind !== 'boundaryEvent') continue;
    const source = draft.sourceOf(event);
    const reference = requireText(source, source.element, 'attachedToRef', 'the-id-of-an-activity');
    const host = draft.find(reference);
    if (!host || !isActivity(host)) {
      if (reference) source.reportDangling('attachedToRef', reference, 'activity');
    } else if (draft.parentOf(host) === draft.parentOf(event)) {
      event.attachedToId = host.id;
      host.boundaryEvents.push(event);
    } else {
      const cause = `is attached to ${draft.sourceOf(host).label}, which lies in another process or sub-process.`;
      source.report('INVALID_BOUNDARY_EVENT', `${cause} Move the event beside its activity.`);
    }
  }
}
