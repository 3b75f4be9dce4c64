import { parseXml, type XmlElement } from '@millrace/xml';
import { t } from '../messages.ts';
import { filePart } from './bpmn.ts';
import { layoutIn } from './layout.ts';
import { groupBy, keyMaker, type Part, type Property } from './part.ts';
import { squeezed, squeezedFeel } from './text.ts';
import { idOf, isLayout, isStandard, propertiesOf, typeOf } from './xml-properties.ts';

const ENTRIES = ['inputEntry', 'outputEntry', 'annotationEntry'] as const;

const isTopLevel = (element: XmlElement): boolean =>
  isStandard(element) && !element.parent?.parent && !/^(?:description|extensionElements)$/.test(element.name);

const isRequirement = (element: XmlElement): boolean => isStandard(element) && element.name.endsWith('Requirement');

const textOf = (element: XmlElement | undefined): string => squeezedFeel(element?.child('text')?.text ?? '');

const columnName = (column: XmlElement, index: number): string =>
  squeezed(column.attribute('label') || column.attribute('name') || textOf(column.child('inputExpression'))) ||
  String(index + 1);

const tableOf = (element: XmlElement): XmlElement | undefined =>
  (element.child('encapsulatedLogic') ?? element).child('decisionTable');

function cellsOf(rule: XmlElement, headsOf: Map<string, XmlElement[]>, columns: Map<XmlElement, Part>): Property[] {
  return ENTRIES.flatMap((kind) => {
    const heads = headsOf.get(kind.replace('Entry', '')) ?? [];
    const word = ({ inputEntry: 'when', outputEntry: 'result', annotationEntry: 'annotation' } as const)[kind];
    return rule.childrenNamed(kind).flatMap((entry, index) => {
      const head = heads[index];
      const column = head && columns.get(head)?.key;
      const key = column === undefined ? `${kind} ${index}` : kind;
      const label = t(word, { name: head ? columnName(head, index) : index + 1 });
      const value = textOf(entry);
      const isBlank = value === '' || (kind === 'inputEntry' && value === '-');
      const rest = propertiesOf(entry, (child) => child === entry.child('text'));
      return [
        ...(isBlank ? [] : [{ key, column, label, value }]),
        ...rest.map((each) => ({ ...each, key: key + each.key, column, label: `${label} › ${each.label}` })),
      ];
    });
  });
}

function tableParts(table: XmlElement, owner: Part, newKey: (id: string | undefined) => string): Part[] {
  const policy = table.attribute('hitPolicy')?.trim() ?? 'UNIQUE';
  const isRanked = /^(?:PRIORITY|OUTPUT.ORDER)$/.test(policy);
  const isUnordered =
    policy === 'UNIQUE' || policy === 'ANY' || (policy === 'COLLECT' && !!table.attribute('aggregation'));
  const scope = owner.id ?? owner.title;
  const columns = new Map<XmlElement, Part>();
  for (const list of ['input', 'output']) {
    for (const [index, column] of table.childrenNamed(list).entries()) {
      const [id, name] = [idOf(column), columnName(column, index)];
      columns.set(column, {
        key: newKey(id),
        id,
        title: t('column', { decision: owner.title, name }),
        type: typeOf(column),
        likeness: [`${scope} ${list} ${name}`],
        group: `${scope} ${list}`,
        properties: [...propertiesOf(column), inside(owner)],
        place: { owner: owner.key, list, label: t('place'), isLayout: list === 'input' || !isRanked },
      });
    }
  }
  const heads = groupBy(table.children.filter(isStandard), ({ name }) => name);
  const rules = table.childrenNamed('rule').map((rule, index): Part => {
    const id = idOf(rule);
    const texts = (kind: string): string => JSON.stringify(rule.childrenNamed(kind).map(textOf));
    const isEntry = (child: XmlElement): boolean => isStandard(child) && ENTRIES.some((kind) => kind === child.name);
    return {
      key: newKey(id),
      id,
      title: t('rule', { decision: owner.title, number: index + 1 }),
      type: t('ruleType'),
      likeness: [
        `${scope} rule ${texts('inputEntry')} ${texts('outputEntry')}`,
        `${scope} rule ${texts('inputEntry')}`,
      ],
      group: `${scope} rule`,
      properties: [...cellsOf(rule, heads, columns), ...propertiesOf(rule, isEntry), inside(owner)],
      place: { owner: owner.key, list: 'rules', label: t('place'), isLayout: isUnordered },
    };
  });
  return [...columns.values(), ...rules];
}

function inside({ key }: Part): Property {
  return { key: 'inside', label: t('inside'), value: key, isReference: true, isIncidental: true };
}

export function dmnParts(xml: string): Part[] {
  const root = parseXml(xml);
  const elements = root.children.filter(isTopLevel);
  const byId = groupBy(elements, idOf);
  const newKey = keyMaker();
  const layout = layoutIn(root);
  const titleOf = (element: XmlElement): string =>
    squeezed(element.attribute('name') ?? '') || t('unnamed', { type: typeOf(element), id: idOf(element) ?? '' });

  const requirementsOf = (element: XmlElement): Property[] =>
    element.children.filter(isRequirement).flatMap((requirement) => {
      const reference = requirement.children.find((child) => child.attribute('href'));
      const target = (reference?.attribute('href') ?? '').trim().replace(/^#/, '');
      const [required] = byId.get(target) ?? [];
      const label = t('requires', { name: required ? titleOf(required) : target });
      const key = `${requirement.name} ${reference?.name}`;
      const rest = [
        ...propertiesOf(requirement, (child) => child === reference),
        ...(layout.get(idOf(requirement) ?? '') ?? []),
      ];
      return [
        { key, column: target, label, value: '', wording: 'flag' },
        ...rest.map((each) => ({ ...each, key: key + each.key, column: target, label: `${label} › ${each.label}` })),
      ];
    });

  const parts = elements.flatMap((element) => {
    const [id, table] = [idOf(element), tableOf(element)];
    const skip = (child: XmlElement): boolean =>
      (child.parent === element && isRequirement(child)) ||
      (child.parent === table && isStandard(child) && /^(?:input|output|rule)$/.test(child.name));
    const part: Part = {
      key: newKey(id),
      id,
      title: titleOf(element),
      type: typeOf(element),
      likeness: [`${element.name} ${titleOf(element)}`],
      group: element.name,
      properties: [...propertiesOf(element, skip), ...requirementsOf(element), ...(layout.get(id ?? '') ?? [])],
    };
    return [part, ...(table ? tableParts(table, part, newKey) : [])];
  });
  return [...parts, filePart(root, (child) => isTopLevel(child) || (isLayout(child) && child.parent === root))];
}
