import { layoutProcess } from 'bpmn-auto-layout';
import { allIn, is, listOf, partOf } from '../model/elements.ts';
import type { Box, Moddle, ModdleElement, Point } from '../model/types.ts';
import { skeletonOf } from './skeleton.ts';

/** The layout's time grows with the square of the elements, and the page waits for it. */
export const MAX_LAID_OUT = 2000;
const MARGIN = 100;
const POOL = { padding: 50, header: 30, gap: 60, emptyHeight: 60, minWidth: 600 };

export type LaidOut = 'none' | 'part' | 'all';

interface Drawing {
  shapes: Map<ModdleElement, Box>;
  edges: Map<ModdleElement, Point[]>;
}

const emptyDrawing = (): Drawing => ({ shapes: new Map(), edges: new Map() });

/** Some routes from boundary events run up a line and back down it. */
function corners(route: Point[]): Point[] {
  const kept: Point[] = [];
  for (const { x, y } of route) {
    const [before, last] = [kept.at(-2), kept.at(-1)];
    if ((before?.x === x && last?.x === x) || (before?.y === y && last?.y === y)) kept.pop();
    kept.push({ x, y });
  }
  return kept;
}

async function draw(
  process: ModdleElement | undefined,
  associations: ModdleElement[],
  moddle: Moddle,
): Promise<Drawing> {
  const drawing = emptyDrawing();
  if (!process) return drawing;
  const { xml, elements } = skeletonOf(process, associations);
  if (elements.size > MAX_LAID_OUT) return drawing;
  // What it fails to draw is listed as not shown.
  const laidOut = await layoutProcess(xml).catch(() => undefined);
  if (!laidOut) return drawing;
  const [diagram] = listOf((await moddle.fromXML(laidOut)).rootElement, 'diagrams');
  for (const drawn of listOf(partOf(diagram, 'plane'), 'planeElement')) {
    const element = elements.get(partOf(drawn, 'bpmnElement')?.id ?? '');
    if (!element) continue;
    if (drawn.bounds) {
      const { x, y, width, height } = drawn.get<Box>('bounds');
      drawing.shapes.set(element, { x, y, width, height });
    } else {
      const points = corners(drawn.get<Point[]>('waypoint'));
      const isBackwards = is(element, 'bpmn:Association') && is(partOf(element, 'targetRef'), 'bpmn:BoundaryEvent');
      drawing.edges.set(element, isBackwards ? points.toReversed() : points);
    }
  }
  return drawing;
}

/** Adds `part` with its top left corner at `at`, and returns the room that it takes. */
function place(whole: Drawing, part: Drawing, at: Point): { width: number; height: number } {
  const extremes = [...part.shapes.values()].flatMap((box) => [box, { x: box.x + box.width, y: box.y + box.height }]);
  const points = [...extremes, ...[...part.edges.values()].flat()];
  if (points.length === 0) return { width: 0, height: 0 };
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const moved = ({ x, y }: Point): Point => ({ x: Math.round(x - left + at.x), y: Math.round(y - top + at.y) });
  for (const [element, box] of part.shapes) whole.shapes.set(element, { ...box, ...moved(box) });
  for (const [element, route] of part.edges) whole.edges.set(element, route.map(moved));
  return { width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

/** Straight down or up where the ends share a column, and otherwise with a step in the gap above the lower pool. */
function routeBetween(from: Box, to: Box, pools: Box[]): Point[] {
  const isDown = from.y < to.y;
  const [upper, lower] = isDown ? [from, to] : [to, from];
  const middle = ({ x, width }: Box): number => Math.round(x + width / 2);
  const start = { x: middle(pools.includes(upper) ? lower : upper), y: upper.y + upper.height };
  const end = { x: pools.includes(lower) ? start.x : middle(lower), y: lower.y };
  const y = (pools.findLast((pool) => pool.y <= lower.y)?.y ?? lower.y) - POOL.gap / 2;
  const route = start.x === end.x ? [start, end] : [start, { x: start.x, y }, { x: end.x, y }, end];
  return isDown ? route : route.toReversed();
}

async function drawPools(
  collaboration: ModdleElement,
  associations: ModdleElement[],
  moddle: Moddle,
): Promise<Drawing> {
  const whole = emptyDrawing();
  const pools: Box[] = [];
  let y = MARGIN;
  for (const participant of listOf(collaboration, 'participants')) {
    const content = await draw(partOf(participant, 'processRef'), associations, moddle);
    const pool = { x: MARGIN, y, width: 0, height: 0 };
    whole.shapes.set(participant, pool);
    const size = place(whole, content, { x: MARGIN + POOL.header + POOL.padding, y: y + POOL.padding });
    pool.width = size.width + POOL.header + 2 * POOL.padding;
    pool.height = participant.processRef ? size.height + 2 * POOL.padding : POOL.emptyHeight;
    pools.push(pool);
    y += pool.height + POOL.gap;
  }
  const width = Math.max(POOL.minWidth, ...pools.map((pool) => pool.width));
  for (const pool of pools) pool.width = width;
  for (const flow of listOf(collaboration, 'messageFlows')) {
    const [from, to] = ['sourceRef', 'targetRef'].map((end) => whole.shapes.get(partOf(flow, end) ?? flow));
    if (from && to) whole.edges.set(flow, routeBetween(from, to, pools));
  }
  return whole;
}

function diagramOf(root: ModdleElement, { shapes, edges }: Drawing, moddle: Moddle, taken: Set<string>): ModdleElement {
  const create = (type: string, stem: string, properties: object): ModdleElement => {
    let id = stem;
    while (taken.has(id)) id += '_';
    taken.add(id);
    return moddle.create(type, { id, ...properties });
  };
  const planeElement = [
    ...[...shapes].map(([element, box]) =>
      create('bpmndi:BPMNShape', `${element.id}_di`, {
        bpmnElement: element,
        bounds: moddle.create('dc:Bounds', box),
        ...(is(element, 'bpmn:SubProcess') && { isExpanded: true }),
        ...(is(element, 'bpmn:Participant') && { isHorizontal: true }),
        ...(is(element, 'bpmn:ExclusiveGateway') && { isMarkerVisible: true }),
      }),
    ),
    ...[...edges].map(([element, route]) =>
      create('bpmndi:BPMNEdge', `${element.id}_di`, {
        bpmnElement: element,
        waypoint: route.map((point) => moddle.create('dc:Point', point)),
      }),
    ),
  ].filter((drawn) => partOf(drawn, 'bpmnElement')?.id);
  const plane = create('bpmndi:BPMNPlane', `${root.id}_layout`, { bpmnElement: root, planeElement });
  for (const drawn of planeElement) drawn.$parent = plane;
  plane.$parent = create('bpmndi:BPMNDiagram', `${root.id}_diagram`, { plane });
  return plane.$parent;
}

/** Gives a layout to each collaboration and process of which nothing is drawn. */
export async function layOut(definitions: ModdleElement, moddle: Moddle): Promise<LaidOut> {
  const all = allIn(definitions);
  const diagrams = definitions.get<ModdleElement[]>('diagrams');
  const drawn = new Set(
    diagrams.flatMap((diagram) => listOf(partOf(diagram, 'plane'), 'planeElement').map((each) => each.bpmnElement)),
  );
  const roots = listOf(definitions, 'rootElements').filter(({ id }) => id);
  const processesOf = (root: ModdleElement): ModdleElement[] =>
    listOf(root, 'participants').flatMap((participant) => partOf(participant, 'processRef') ?? []);
  const pooled = new Set(roots.filter((root) => root.$type === 'bpmn:Collaboration').flatMap(processesOf));
  const contentOf = (root: ModdleElement): ModdleElement[] =>
    [root, ...processesOf(root)].flatMap(allIn).filter((each) => is(each, 'bpmn:FlowNode', 'bpmn:Participant'));
  const candidates = roots.filter(
    (root) => root.$type === 'bpmn:Collaboration' || (is(root, 'bpmn:Process') && !pooled.has(root)),
  );
  // Some tools draw a process inside the call activity that calls it, which bpmn-js does only if it has lanes.
  const subjects = new Set(diagrams.map((diagram) => partOf(diagram, 'plane')?.bpmnElement));
  const isReached = (root: ModdleElement): boolean =>
    subjects.has(root) || subjects.has(undefined) || !is(root, 'bpmn:Process') || root.laneSets !== undefined;
  const undrawn = candidates.filter((root) => {
    const content = contentOf(root);
    return content.length > 0 && !(isReached(root) && content.some((each) => drawn.has(each)));
  });
  // An empty process still needs a sheet to draw on.
  const blank = candidates.find((root) => is(root, 'bpmn:Process'));
  const wanted = undrawn.length === 0 && diagrams.length === 0 && blank ? [blank] : undrawn;

  const associations = all.filter((each) => is(each, 'bpmn:Association'));
  const taken = new Set(all.flatMap(({ id }) => id ?? []));
  let shapes = 0;
  for (const root of wanted) {
    let drawing = emptyDrawing();
    if (is(root, 'bpmn:Process')) place(drawing, await draw(root, associations, moddle), { x: MARGIN, y: MARGIN });
    else drawing = await drawPools(root, associations, moddle);
    shapes += drawing.shapes.size;
    const diagram = Object.assign(diagramOf(root, drawing, moddle, taken), { $parent: definitions });
    const empty = diagrams.findIndex((each) => {
      const plane = partOf(each, 'plane');
      return listOf(plane, 'planeElement').length === 0 && (plane?.bpmnElement ?? root) === root;
    });
    diagrams[empty === -1 ? diagrams.length : empty] = diagram;
  }
  return shapes === 0 ? 'none' : drawn.size > 0 ? 'part' : 'all';
}
