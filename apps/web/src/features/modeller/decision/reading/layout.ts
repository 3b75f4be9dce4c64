import { is, listOf, partOf } from '../../diagram/model/elements.ts';
import type { Box, Moddle, ModdleElement, Point } from '../../diagram/model/types.ts';

const [COLUMN, ROW, MARGIN] = [220, 150, 160];
const REQUIREMENTS = ['informationRequirement', 'knowledgeRequirement', 'authorityRequirement'];
const REFERENCES = ['requiredDecision', 'requiredInput', 'requiredKnowledge', 'requiredAuthority'];
const SIZES: Record<string, [number, number]> = {
  'dmn:InputData': [125, 45],
  'dmn:BusinessKnowledgeModel': [135, 46],
  'dmn:KnowledgeSource': [100, 63],
};

interface Link {
  element: ModdleElement;
  from: ModdleElement;
  to: ModdleElement;
}

function linksIn(definitions: ModdleElement, nodes: ModdleElement[]): Link[] {
  const byHref = new Map<unknown, ModdleElement>(nodes.map((node) => [`#${node.id}`, node]));
  const at = (element: ModdleElement, name: string): ModdleElement | undefined =>
    byHref.get(partOf(element, name)?.href);
  const requirements = nodes.flatMap((to) =>
    REQUIREMENTS.flatMap((list) => listOf(to, list)).map((element) => {
      return { element, to, from: REFERENCES.map((name) => at(element, name)).find(Boolean) };
    }),
  );
  const associations = listOf(definitions, 'artifact').map((element) => {
    return { element, from: at(element, 'sourceRef'), to: at(element, 'targetRef') };
  });
  return [...requirements, ...associations].filter((link): link is Link => !!link.from && !!link.to);
}

/** What nothing requires comes first, and everything else one row below the last that requires it. */
function rowsOf(nodes: ModdleElement[], links: Link[]): ModdleElement[][] {
  const rows: ModdleElement[][] = [];
  for (let left = new Set(nodes); left.size > 0;) {
    const waiting = new Set(links.filter(({ to }) => left.has(to)).map(({ from }) => from));
    const free = [...left].filter((node) => !waiting.has(node));
    // In a cycle, nothing is free.
    const row = free.length > 0 ? free : [...left];
    const above = rows.flat();
    const order = new Map(links.filter(({ to }) => !left.has(to)).map(({ from, to }) => [from, above.indexOf(to)]));
    rows.push(row.toSorted((one, other) => (order.get(one) ?? 0) - (order.get(other) ?? 0)));
    left = new Set([...left].filter((node) => !row.includes(node)));
  }
  return rows;
}

/** Where Camunda's editor drew it, before DMN had a way to say so. */
function oldBounds(node: ModdleElement): Box | undefined {
  const old = listOf(partOf(node, 'extensionElements'), 'values').find(({ $type }) => $type.endsWith(':bounds'));
  const box = { x: Number(old?.x), y: Number(old?.y), width: Number(old?.width), height: Number(old?.height) };
  return Object.values(box).every(Number.isFinite) ? box : undefined;
}

/** Where the line from the middle of one box to that of another leaves the first. */
function exit(box: Box, towards: Box): Point {
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const [dx, dy] = [towards.x + towards.width / 2 - x, towards.y + towards.height / 2 - y];
  const share = Math.min(box.width / 2 / Math.abs(dx), box.height / 2 / Math.abs(dy), 1);
  return { x: Math.round(x + dx * share), y: Math.round(y + dy * share) };
}

/** Draws the requirements diagram of a file that has none. */
export function layOut(definitions: ModdleElement, moddle: Moddle, newId: () => string): void {
  const diagrams = listOf(partOf(definitions, 'dmnDI'), 'diagrams');
  if (diagrams.some((diagram) => listOf(diagram, 'diagramElements').length > 0)) return;
  // A service is a frame around other shapes, which rows have no room for.
  const nodes = [...listOf(definitions, 'drgElement'), ...listOf(definitions, 'artifact')].filter(
    (node) => !is(node, 'dmn:DecisionService') && !is(node, 'dmn:Association') && !is(node, 'dmn:Group'),
  );
  const links = linksIn(definitions, nodes);
  const rows = rowsOf(nodes, links);
  const widest = Math.max(...rows.map(({ length }) => length));
  const isPlaced = nodes.every(oldBounds);
  const boxes = new Map<ModdleElement, Box>();
  for (const [depth, row] of rows.entries()) {
    for (const [index, node] of row.entries()) {
      const [width, height] = SIZES[node.$type] ?? [180, 80];
      const x = Math.round(MARGIN + (index + (widest - row.length) / 2) * COLUMN + (180 - width) / 2);
      boxes.set(node, (isPlaced && oldBounds(node)) || { x, y: MARGIN / 2 + depth * ROW, width, height });
    }
  }
  const shapes = [...boxes].map(([dmnElementRef, box]) =>
    moddle.create('dmndi:DMNShape', { id: newId(), dmnElementRef, bounds: moddle.create('dc:Bounds', box) }),
  );
  const edges = links.map(({ element, from, to }) => {
    const [start, end] = [boxes.get(from), boxes.get(to)] as [Box, Box];
    const waypoint = [exit(start, end), exit(end, start)].map((point) => moddle.create('dc:Point', point));
    return moddle.create('dmndi:DMNEdge', { id: newId(), dmnElementRef: element, waypoint });
  });
  const diagram = diagrams[0] ?? moddle.create('dmndi:DMNDiagram', { id: newId() });
  diagram.set('diagramElements', [...shapes, ...edges]);
  if (diagrams.length === 0) definitions.set('dmnDI', moddle.create('dmndi:DMNDI', { diagrams: [diagram] }));
}
