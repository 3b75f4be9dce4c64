import { Drawing, type Shape } from '../../../shared/case/diagram/drawing.ts';
import type { Corner, Tint } from './props.ts';

type Undo = () => void;

/** Below it, an overlay's text cannot be read. */
const MIN_OVERLAY_SCALE = 0.85;

function anchorOf({ waypoints, width, height }: Shape, corner: Corner): { left: number; top: number } {
  if (!waypoints) return { left: corner.endsWith('Left') ? 0 : width, top: corner.startsWith('top') ? 0 : height };
  const half = (waypoints.length - 1) / 2;
  const [from = { x: 0, y: 0 }, to = from] = [waypoints[Math.floor(half)], waypoints[Math.ceil(half)]];
  return {
    left: (from.x + to.x) / 2 - Math.min(...waypoints.map(({ x }) => x)),
    top: (from.y + to.y) / 2 - Math.min(...waypoints.map(({ y }) => y)),
  };
}

/** A drawing whose elements can be pointed at, tinted and labelled. */
export class AnnotatedDrawing extends Drawing {
  /** The element that a part of the picture belongs to. A label belongs to what it names. */
  elementAt(target: Element): string | undefined {
    const id = target.closest('.djs-element')?.getAttribute('data-element-id');
    return id ? this.viewer.get('elementRegistry').get(id)?.businessObject.id : undefined;
  }

  addClass(ids: readonly string[], name: string): Undo {
    const graphics = ids.flatMap((id) => this.graphicsOf(id) ?? []);
    for (const one of graphics) one.classList.add(name);
    return () => {
      for (const one of graphics) one.classList.remove(name);
    };
  }

  tint(tints: ReadonlyMap<string, Tint>): Undo {
    const tinted = [...tints].flatMap(([id, { tone, strength = 0.4 }]) => {
      const graphics = this.graphicsOf(id);
      graphics?.setAttribute('data-tone', tone);
      graphics?.style.setProperty('--strength', String(Math.min(Math.max(strength, 0), 1)));
      return graphics ?? [];
    });
    return () => {
      for (const graphics of tinted) graphics.removeAttribute('data-tone');
    };
  }

  attach(id: string, corner: Corner, html: HTMLElement): Undo | undefined {
    const shape = this.viewer.get('elementRegistry').get(id);
    if (!shape) return undefined;
    const overlays = this.viewer.get('overlays');
    html.dataset.corner = shape.waypoints ? 'middle' : corner;
    html.toggleAttribute('data-small', !shape.businessObject.$instanceOf('bpmn:Activity'));
    const added = overlays.add(shape, 'note', {
      html,
      position: anchorOf(shape, corner),
      scale: { min: MIN_OVERLAY_SCALE, max: 1.25 },
    });
    return () => overlays.remove(added);
  }

  /** Moves the view only if the element is out of sight. */
  reveal(id: string): void {
    const canvas = this.viewer.get('canvas');
    const [shape] = this.shapes([id]);
    if (!shape) return;
    if (canvas.findRoot(shape) !== canvas.getRootElement()) canvas.setRootElement(canvas.findRoot(shape));
    const { x, y, width, height, scale } = canvas.viewbox();
    const dx = x + width / 2 - (shape.x + shape.width / 2);
    const dy = y + height / 2 - (shape.y + shape.height / 2);
    if (Math.abs(dx) > width / 2 || Math.abs(dy) > height / 2) this.move(dx * scale, dy * scale);
  }

  private graphicsOf(id: string): SVGElement | undefined {
    const registry = this.viewer.get('elementRegistry');
    const shape = registry.get(id);
    return shape && registry.getGraphics(shape);
  }
}
