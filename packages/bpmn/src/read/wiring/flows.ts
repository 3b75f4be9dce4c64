import type { XmlElement } from '@millrace/xml';
import { type FlowNode, isActivity, type SequenceFlow } from '../../model/nodes.ts';
import { quote } from '../../quote.ts';
import type { Draft } from '../draft.ts';
import { readExpressionElement } from '../expressions.ts';
import type { Source } from '../source.ts';
import { requireText, textOf } from '../values.ts';

/** Joins the nodes by `sourceRef` and `targetRef`. Their `incoming` and `outgoing` elements are often missing. */
export function wireFlows(draft: Draft, process: FlowNode, elements: XmlElement[]): Map<string, SequenceFlow> {
  const flows = new Map<string, SequenceFlow>();
  for (const element of elements) {
    const source = draft.file.sourceOf(element);
    source.use(element);
    const id = requireText(source, element, 'id', 'a-unique-id');
    const condition = readExpressionElement(source, source.child('conditionExpression'));
    const from = readEnd(draft, source, 'sourceRef');
    const to = readEnd(draft, source, 'targetRef');
    if (!from || !to || !staysInScope(draft, source, process, from, to)) continue;

    const flow: SequenceFlow = {
      id,
      name: textOf(element, 'name'),
      sourceId: from.id,
      targetId: to.id,
      isDefault: defaultOf(draft, from) === element,
      line: element.line,
    };
    if (condition && heedsCondition(draft, source, flow, from)) flow.condition = condition;
    from.outgoing.push(flow);
    to.incoming.push(flow);
    flows.set(id, flow);
    draft.add(flow, source);
  }
  return flows;
}

/** Checks that each `default` names one of its element's own flows. */
export function checkDefaults(draft: Draft): void {
  for (const node of draft.nodes) {
    const source = draft.sourceOf(node);
    const reference = textOf(source.element, 'default');
    if (reference === undefined || node.outgoing.some(({ isDefault }) => isDefault)) continue;
    if (!mayHaveDefault(node)) {
      source.report('NO_EFFECT', 'has a default flow, which has no effect on this kind of element. Remove it.');
    } else if (draft.find(textOf(draft.file.find(reference), 'sourceRef')) !== node) {
      const cause = `has default ${quote(reference)}, but no flow with that id leaves it.`;
      source.report('DANGLING_REFERENCE', `${cause} Make one of its outgoing flows the default.`);
    }
  }
}

function readEnd(draft: Draft, source: Source, attribute: string): FlowNode | undefined {
  const reference = requireText(source, source.element, attribute, 'the-id-of-an-element');
  const node = draft.find(reference);
  if (node && node.kind !== 'process') return node;
  if (reference) source.reportDangling(attribute, reference, 'activity, event or gateway');
  return undefined;
}

function staysInScope(draft: Draft, source: Source, process: FlowNode, from: FlowNode, to: FlowNode): boolean {
  let outermost = from;
  for (let node = draft.parentOf(from); node; node = draft.parentOf(node)) outermost = node;
  if (outermost === process && draft.parentOf(from) === draft.parentOf(to)) return true;
  source.report(
    'FLOW_CROSSES_SCOPE',
    `crosses the border of a sub-process or pool on its way from ${quote(from.id)} to ${quote(to.id)}. ` +
      'Connect the sub-process itself, leave it through a boundary event, or send a message between pools.',
  );
  return false;
}

function mayHaveDefault(node: FlowNode): boolean {
  return isActivity(node) || node.kind === 'exclusiveGateway' || node.kind === 'inclusiveGateway';
}

function defaultOf(draft: Draft, node: FlowNode): XmlElement | undefined {
  return mayHaveDefault(node) ? draft.file.find(textOf(draft.sourceOf(node).element, 'default')) : undefined;
}

function heedsCondition(draft: Draft, source: Source, flow: SequenceFlow, from: FlowNode): boolean {
  if (flow.isDefault) {
    source.report('NO_EFFECT', 'is a default flow, so its condition has no effect. Remove one or the other.');
    return false;
  }
  if (from.kind !== 'parallelGateway' && from.kind !== 'eventBasedGateway') return true;
  const mend = 'Remove it, or split at an exclusive or inclusive gateway.';
  source.report('NO_EFFECT', `leaves ${draft.sourceOf(from).label}, so its condition has no effect. ${mend}`);
  return false;
}
