/** Moving the view, in the editor and in the viewer. */
import { frame } from '../../../../shared/case/diagram/framing.ts';
import type { Box, Canvas, DiagramElement, Modeler, Point } from '../model/types.ts';

export const ZOOM_STEP = 1.25;
const [MIN_SCALE, MAX_SCALE] = [0.05, 4];
const LEFT_MARGIN = 60;
const MARK_ROOM = 24;
/** Down to this, slightly smaller names are better than a diagram with its end cut off. */
const WHOLE_SCALE = 0.6;

export function zoomBy(canvas: Canvas, factor: number, centre: Point | 'auto' = 'auto'): void {
  canvas.zoom(Math.min(Math.max(canvas.zoom() * factor, MIN_SCALE), MAX_SCALE), centre);
}

/** Shows everything, unless there is a `landmark` and everything would be too small to read. */
export function fit(canvas: Canvas, landmark?: Box): void {
  canvas.resized();
  const { inner, outer } = canvas.viewbox();
  const palette = canvas.getContainer().querySelector<HTMLElement>('.djs-palette');
  const inset = palette?.offsetWidth ? 2 * palette.offsetLeft + palette.offsetWidth : 0;
  // It has no size while it is hidden.
  if (outer.width <= inset || outer.height === 0) return;
  const screen = { width: outer.width - inset, height: outer.height };
  const whole = frame(inner, screen);
  const box = outer.height / whole.height >= WHOLE_SCALE ? whole : frame(inner, screen, landmark);
  const scale = outer.height / box.height;
  // The editor leaves the room on the right, where the diagram will grow.
  const x = inset > 0 ? Math.max(box.x, inner.x - LEFT_MARGIN) : box.x;
  canvas.viewbox({ ...box, x: x - inset / scale, width: outer.width / scale });
}

function boxAround(elements: DiagramElement[]): Box {
  const corners = elements.flatMap(
    ({ waypoints, x, y, width, height }) =>
      waypoints ?? [
        { x, y },
        { x: x + width, y: y + height },
      ],
  );
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/** Moves and zooms out as far as it must to show those of the elements that are on the open drawing. */
export function includeInView(modeler: Modeler, ids: string[]): void {
  const canvas = modeler.get('canvas');
  const elements = ids
    .flatMap((id) => modeler.get('elementRegistry').get(id) ?? [])
    .filter((element) => element.parent && canvas.findRoot(element) === canvas.getRootElement());
  const { outer, ...view } = canvas.viewbox();
  if (elements.length === 0 || outer.width === 0 || outer.height === 0) return;
  const wanted = boxAround(elements);
  const needed = frame(wanted, outer);
  const [width, height] = [Math.max(view.width, needed.width), Math.max(view.height, needed.height)];
  const nearest = (at: number, visible: number, start: number, length: number): number =>
    Math.min(Math.max(at, start + length + MARK_ROOM - visible), start - MARK_ROOM);
  canvas.viewbox({
    x: nearest(view.x, width, wanted.x, wanted.width),
    y: nearest(view.y, height, wanted.y, wanted.height),
    width,
    height,
  });
}

/** Where a reader would begin. */
export function startOf(modeler: Modeler): DiagramElement | undefined {
  const canvas = modeler.get('canvas');
  const isStart = (element: DiagramElement): boolean =>
    element.type === 'bpmn:StartEvent' && canvas.findRoot(element) === canvas.getRootElement();
  return modeler.get('elementRegistry').filter(isStart)[0];
}

/** Opens the sub-process that it is in, if need be, and scrolls no further than it must. */
export function reveal(canvas: Canvas, element: DiagramElement): void {
  const { outer } = canvas.viewbox();
  if (!element.parent) canvas.setRootElement(element);
  else canvas.scrollToElement(element, Math.min(100, outer.width / 8, outer.height / 8));
}

/** Keeps the canvas's idea of its size true, and frames a sub-process when it is opened. Returns how to stop. */
export function followView(modeler: Modeler): () => void {
  const canvas = modeler.get('canvas');
  const visited = new WeakSet<DiagramElement>();
  // After bpmn-js's own listener, which puts a sub-process in the corner, or back where it was.
  modeler.get('eventBus').on('root.set', 500, ({ element }: { element: DiagramElement }) => {
    if (!visited.has(element) && element.children?.length) fit(canvas, startOf(modeler));
    visited.add(element);
  });
  const container = canvas.getContainer();
  const { style } = container.querySelector('svg') ?? container;
  // With its size in per cent, Chromium lays out every label again whenever anything near it changes: 60 ms for 500.
  const resize = (): void => {
    Object.assign(style, { width: `${container.clientWidth}px`, height: `${container.clientHeight}px` });
    canvas.resized();
  };
  resize();
  const observer = new ResizeObserver(() => {
    resize();
    const { x, y, width, height, inner } = canvas.viewbox();
    // A window that has shrunk may show nothing but the margin.
    if (inner.width > 0 && (inner.x > x + width || inner.y > y + height)) fit(canvas, startOf(modeler));
  });
  observer.observe(container);
  return () => observer.disconnect();
}
