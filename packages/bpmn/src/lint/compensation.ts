import { type Activity, type Container, type FlowNode, isActivity, isContainer } from '../model/nodes.ts';
import type { Draft } from '../read/draft.ts';
import type { Source } from '../read/source.ts';
import { catches, eachNode, isEventSubProcess, type Rule } from './rule.ts';

export const compensation: Rule = eachNode((node, source, draft) => {
  if (isActivity(node)) checkHandler(node, source, draft);
  if (isContainer(node)) checkEventHandlers(node, draft);
  for (const result of 'results' in node ? node.results : []) {
    if (result.kind === 'compensation' && result.activityId !== undefined) checkTarget(node, result.activityId, draft);
  }
});

function checkHandler(activity: Activity, source: Source, draft: Draft): void {
  const handler = draft.find(activity.compensationHandlerId);
  if (handler && isEventSubProcess(handler)) {
    const cause = `is an event sub-process, so it cannot be the compensation handler of ${source.label}.`;
    draft.sourceOf(handler).report('INVALID_COMPENSATION', `${cause} Make it a plain sub-process.`);
  } else if (handler && isActivity(handler) && !handler.isForCompensation) {
    const cause = `is the compensation handler of ${source.label}, but is not marked as one.`;
    draft.sourceOf(handler).report('INVALID_COMPENSATION', `${cause} Set isForCompensation="true" on it.`);
  }
  for (const event of activity.isForCompensation ? activity.boundaryEvents : []) {
    const cause = `is attached to ${source.label}, a compensation handler, which takes no boundary event.`;
    draft
      .sourceOf(event)
      .report('INVALID_BOUNDARY_EVENT', `${cause} Make the handler a sub-process, and catch it inside.`);
  }
}

function checkEventHandlers(scope: Container, draft: Draft): void {
  const handlers = scope.eventSubProcesses.filter(({ startEvents }) =>
    startEvents.some((start) => catches(start, 'compensation')),
  );
  for (const handler of handlers.slice(1)) {
    const cause = `is a second compensation event sub-process in ${draft.sourceOf(scope).label}.`;
    draft.sourceOf(handler).report('INVALID_COMPENSATION', `${cause} Merge them into one.`);
  }
  if (scope.kind === 'process' && handlers[0]) {
    const cause = 'is a compensation event sub-process of the process itself, which nothing compensates.';
    draft.sourceOf(handlers[0]).report('UNREACHABLE_ELEMENT', `${cause} Move it into the sub-process that it undoes.`);
  }
}

function checkTarget(event: FlowNode, activityId: string, draft: Draft): void {
  const source = draft.sourceOf(event);
  const target = draft.find(activityId);
  if (!target || !isActivity(target)) return source.reportDangling('activityRef', activityId, 'activity');

  // From inside an event sub-process, the activities around that sub-process are in reach too.
  const home = draft.parentOf(event);
  const reach = isEventSubProcess(home) && home ? [home, draft.parentOf(home)] : [home];
  const { label } = draft.sourceOf(target);
  if (!reach.includes(draft.parentOf(target))) {
    const mend = 'Name an activity beside the event, such as the sub-process that holds this one.';
    source.report('INVALID_COMPENSATION', `compensates ${label}, which lies in another scope. ${mend}`);
  } else if (target.compensationHandlerId === undefined && !isContainer(target)) {
    const mend = 'Attach a compensation boundary event to it, associated with a handler.';
    source.report('NOTHING_TO_COMPENSATE', `compensates ${label}, which has no handler. ${mend}`);
  }
}
