import type { XmlElement } from '@millrace/xml';
import { t } from '../messages.ts';
import type { Property } from './part.ts';
import { spaced, withoutPrefix } from './text.ts';
import { isLayout } from './xml-properties.ts';

const TARGETS = ['bpmnElement', 'dmnElementRef'];

const numbers = (element: XmlElement | undefined, names: string[], joint: string): string =>
  element ? names.map((name) => Number(element.attribute(name))).join(joint) : '';

function drawingOf(shape: XmlElement): [label: string, value: string][] {
  const boundsIn = (element: XmlElement | undefined): XmlElement | undefined =>
    element?.children.find(({ name }) => name === 'Bounds');
  const points = shape.children.filter(({ name }) => name === 'waypoint');
  return [
    [t('position'), numbers(boundsIn(shape), ['x', 'y'], ', ')],
    [t('size'), numbers(boundsIn(shape), ['width', 'height'], ' × ')],
    [t('route'), points.map((point) => `(${numbers(point, ['x', 'y'], ', ')})`).join(' ')],
    [
      t('labelPosition'),
      numbers(boundsIn(shape.children.find(({ name }) => name.endsWith('Label'))), ['x', 'y'], ', '),
    ],
    ...shape.attributes
      .filter(({ name }) => name !== 'id' && !TARGETS.includes(name))
      .map(({ name, value }): [string, string] => [spaced(name), value]),
  ];
}

/** How a BPMN or DMN file's elements are drawn, by their ids. */
export function layoutIn(root: XmlElement): Map<string, Property[]> {
  const layout = new Map<string, Property[]>();
  const counts = new Map<string, number>();
  for (const shape of root.descendants(isLayout)) {
    const target = /(?:Shape|Edge)$/.test(shape.name) && TARGETS.map((name) => shape.attribute(name)).find(Boolean);
    if (!target) continue;
    const id = withoutPrefix(target);
    const count = counts.get(id) ?? 0;
    counts.set(id, count + 1);
    const properties = drawingOf(shape)
      .filter(([, value]) => value !== '')
      .map(([label, value]) => ({ key: `drawn ${count} ${label}`, label, value, isLayout: true }));
    layout.set(id, [...(layout.get(id) ?? []), ...properties]);
  }
  return layout;
}
