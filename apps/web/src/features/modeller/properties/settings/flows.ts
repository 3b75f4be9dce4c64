import { is, listOf, partOf } from '../../diagram/model/elements.ts';
import type { ModdleElement } from '../../diagram/model/types.ts';
import { t } from '../messages.ts';
import { nameOf } from './choices.ts';
import { field, formulaElement, OFF, present, section, type Field, type Row, type Section } from './items.ts';
import { at, expression, members } from './place.ts';

function flowFields(flow: ModdleElement): Field[] {
  const source = partOf(flow, 'sourceRef');
  if (!source) return [];
  const condition = formulaElement(at(flow), 'conditionExpression');
  const isDefault = source.default === flow;
  const heedsCondition = !isDefault && !is(source, 'bpmn:ParallelGateway', 'bpmn:EventBasedGateway');
  const otherwise = field('default', OFF, isDefault ? 'true' : '', (editor, value) => {
    if (value === 'true') expression(at(flow), 'conditionExpression').remove(editor);
    editor.set(source, { default: value === 'true' ? flow : undefined });
  });
  return present([
    (heedsCondition || condition.value !== '') && condition,
    is(source, 'bpmn:Activity', 'bpmn:ExclusiveGateway', 'bpmn:InclusiveGateway') && otherwise,
  ]);
}

export const flowSection = (flow: ModdleElement): Section => section('condition', ...flowFields(flow));

const titleOf = (flow: ModdleElement): string =>
  flow.name?.trim() || t('path', { target: nameOf(partOf(flow, 'targetRef') ?? flow) });

/** All the ways out of a gateway, in the order in which they are tried. */
export function pathSection(gateway: ModdleElement): Section | undefined {
  const scope = gateway.$parent;
  const flows = listOf(scope, 'flowElements').filter((each) => each.sourceRef === gateway);
  if (!scope || flows.length < 2) return undefined;
  const isOrdered = is(gateway, 'bpmn:ExclusiveGateway');
  const rows = flows.map((flow, index): Row => {
    const before = isOrdered ? flows[index - 1] : undefined;
    return {
      element: flow,
      title: titleOf(flow),
      items: flowFields(flow),
      moveUp: before && ((editor) => members(at(scope), 'flowElements', flow.$type).swap(editor, before, flow)),
    };
  });
  return section('paths', { kind: 'list', key: isOrdered ? 'exclusivePaths' : 'inclusivePaths', rows });
}
