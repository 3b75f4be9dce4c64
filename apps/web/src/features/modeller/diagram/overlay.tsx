import { useLayoutEffect, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import type { DiagramElement, Modeler, OverlayPosition } from './model/types.ts';

export type Corner = 'top-left' | 'top-right' | 'bottom-left' | 'bottom-right';

/** Centres something 20 pixels square on the corner. */
const POSITIONS: Record<Corner, OverlayPosition> = {
  'top-left': { top: -10, left: -10 },
  'top-right': { top: -10, right: 10 },
  'bottom-left': { bottom: 10, left: -10 },
  'bottom-right': { bottom: 10, right: 10 },
};

/** A connection has no corners, so it gets the middle of its middle stretch. */
function positionOn({ waypoints }: DiagramElement, corner: Corner): OverlayPosition {
  const middle = Math.floor((waypoints?.length ?? 0) / 2);
  const [from, to] = [waypoints?.[middle - 1], waypoints?.[middle]];
  if (!waypoints || !from || !to) return POSITIONS[corner];
  return {
    left: (from.x + to.x) / 2 - Math.min(...waypoints.map(({ x }) => x)) - 10,
    top: (from.y + to.y) / 2 - Math.min(...waypoints.map(({ y }) => y)) - 10,
  };
}

interface Props {
  modeler: Modeler;
  elementId: string;
  corner?: Corner;
  children: ReactNode;
}

/** React content that moves with an element. It is absent while the element is not on the canvas. */
export function Overlay({ modeler, elementId, corner = 'top-right', children }: Props): ReactNode {
  const [html] = useState(() => document.createElement('div'));
  const found = modeler.get('elementRegistry').get(elementId);
  const element = found?.parent ? found : undefined;
  const { top, right, bottom, left } = element ? positionOn(element, corner) : POSITIONS[corner];
  useLayoutEffect(() => {
    if (!element) return undefined;
    const overlays = modeler.get('overlays');
    const id = overlays.add(element, 'app', { html, position: { top, right, bottom, left } });
    return () => overlays.remove(id);
  }, [modeler, element, elementId, html, top, right, bottom, left]);
  return element && createPortal(children, html);
}
