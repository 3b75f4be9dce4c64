import type { Modeler } from '../../diagram/model/types.ts';
import type { Sheet } from '../snapshot.ts';

const WAVE_MS = 350;
const LONGEST_MS = 1800;

/** Sends a dot along each flow. The marks never wait for it. The result takes the dots off again. */
export function playTrips(viewer: Modeler, trips: Sheet['trips']): () => void {
  if (matchMedia('(prefers-reduced-motion: reduce)').matches) return () => undefined;
  const registry = viewer.get('elementRegistry');
  const duration = Math.min(WAVE_MS, LONGEST_MS / (1 + Math.max(0, ...trips.map(({ wave }) => wave))));
  const dots = trips.flatMap(({ flowId, wave }) => {
    const flow = registry.get(flowId);
    if (!flow?.waypoints) return [];
    const dot = document.createElementNS('http://www.w3.org/2000/svg', 'circle');
    dot.setAttribute('r', '8');
    dot.dataset.trip = flowId;
    const path = flow.waypoints.map(({ x, y }) => `${x} ${y}`).join(' L ');
    dot.style.cssText = `fill: var(--app-accent); opacity: 0; pointer-events: none; offset-path: path('M ${path}')`;
    registry.getGraphics(flow).append(dot);
    const frames = { offsetDistance: ['0%', '100%'], opacity: [1, 1] };
    dot.animate(frames, { duration, delay: wave * duration }).addEventListener('finish', () => dot.remove());
    return [dot];
  });
  return () => {
    for (const dot of dots) dot.remove();
  };
}
