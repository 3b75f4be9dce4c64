import type { Point } from '../model/types.ts';
import { moduleOf } from './module.ts';
import { zoomBy } from './view.ts';

/** One finger moves the view and two zoom it. bpmn-js knows only the mouse, as which a tap arrives. */
export const touchModule = moduleOf((get) => {
  const canvas = get('canvas');
  const surface = canvas.getContainer();
  const fingers = new Map<number, Point>();
  const distance = (one: Point, other: Point): number => Math.hypot(one.x - other.x, one.y - other.y) || 1;

  surface.addEventListener('pointerdown', ({ pointerType, pointerId, target, x, y }) => {
    if (pointerType === 'touch' && target instanceof SVGElement) fingers.set(pointerId, { x, y });
  });
  surface.addEventListener('pointermove', ({ pointerId, x, y }) => {
    const last = fingers.get(pointerId);
    if (!last) return;
    const other = [...fingers.values()].find((finger) => finger !== last);
    fingers.set(pointerId, { x, y });
    if (!other) return canvas.scroll({ dx: x - last.x, dy: y - last.y });
    const { left, top } = surface.getBoundingClientRect();
    zoomBy(canvas, distance({ x, y }, other) / distance(last, other), { x: other.x - left, y: other.y - top });
  });
  for (const type of ['pointerup', 'pointercancel'] as const) {
    surface.addEventListener(type, ({ pointerId }) => fingers.delete(pointerId));
  }
});
