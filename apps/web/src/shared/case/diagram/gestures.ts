import type { Drawing } from './drawing.ts';

export const ZOOM_STEP = 1.3;
const KEY_STEP = 60;

const KEYS: Record<string, (drawing: Drawing) => void> = {
  ArrowLeft: (drawing) => drawing.move(KEY_STEP, 0),
  ArrowRight: (drawing) => drawing.move(-KEY_STEP, 0),
  ArrowUp: (drawing) => drawing.move(0, KEY_STEP),
  ArrowDown: (drawing) => drawing.move(0, -KEY_STEP),
  '+': (drawing) => drawing.zoom(ZOOM_STEP),
  '=': (drawing) => drawing.zoom(ZOOM_STEP),
  '-': (drawing) => drawing.zoom(1 / ZOOM_STEP),
};

/** In place of bpmn-js's own navigation, which knows no touch and takes the wheel from the page. */
export function followGestures(surface: HTMLElement, drawing: Drawing, signal: AbortSignal): void {
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    handle: (event: HTMLElementEventMap[Type]) => void,
  ): void => surface.addEventListener(type, handle, { signal, passive: false });
  let last = { x: 0, y: 0 };

  on('pointerdown', ({ button, isPrimary, pointerId, target, x, y }) => {
    if (button !== 0 || !isPrimary || (target as Element).closest('a, button')) return;
    surface.setPointerCapture(pointerId);
    last = { x, y };
  });
  on('pointermove', ({ pointerId, x, y }) => {
    if (!surface.hasPointerCapture(pointerId)) return;
    drawing.move(x - last.x, y - last.y);
    last = { x, y };
  });
  on('wheel', (event) => {
    // A pinch on a trackpad comes as the wheel with Ctrl.
    if (event.ctrlKey || event.metaKey) {
      const { left, top } = surface.getBoundingClientRect();
      drawing.zoom(ZOOM_STEP ** (Math.max(Math.min(-event.deltaY, 25), -25) / 25), {
        x: event.x - left,
        y: event.y - top,
      });
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) drawing.move(-event.deltaX, 0);
    else return;
    event.preventDefault();
  });
  on('keydown', (event) => {
    const act = KEYS[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(drawing);
  });
}
