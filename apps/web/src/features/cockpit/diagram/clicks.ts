/** A press that moves further, in pixels, drags the view. */
const SLACK = 5;

/** Dragging captures the pointer, so the browser's own `click` no longer knows what was under it. */
export function followClicks(surface: HTMLElement, onClick: (target: Element) => void, signal: AbortSignal): void {
  let press: PointerEvent | undefined;
  surface.addEventListener('pointerdown', (event) => (press = event.button === 0 ? event : undefined), { signal });
  surface.addEventListener(
    'pointerup',
    ({ x, y }) => {
      const target = press && Math.hypot(x - press.x, y - press.y) <= SLACK ? press.target : undefined;
      press = undefined;
      if (target instanceof SVGElement && target.closest('.djs-container > svg')) onClick(target);
    },
    { signal },
  );
}
