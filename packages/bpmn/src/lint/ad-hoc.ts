import { eachNode, type Rule } from './rule.ts';

export const adHocSubProcesses: Rule = eachNode((node, source, draft) => {
  if (node.kind !== 'adHocSubProcess') return;
  for (const child of node.children.filter(({ kind }) => kind === 'startEvent' || kind === 'endEvent')) {
    const cause = 'lies in an ad-hoc sub-process, which has no start or end events.';
    draft.sourceOf(child).report('INVALID_EVENT', `${cause} Remove it: paths there begin and end at activities.`);
  }
  if (!node.activeElements) {
    const mend = 'List the ids to start in activeElementsCollection of zeebe:adHoc.';
    source.report('AD_HOC_STARTS_NOTHING', `starts none of its activities by itself, and so waits. ${mend}`);
  }
});
