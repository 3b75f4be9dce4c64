import Viewer from 'bpmn-js/lib/Viewer';
import { t } from '../messages.ts';
import classes from './diagram.module.css';
import { frame, type Box } from './framing.ts';
import { MARKS, type Mark } from './marks.ts';
import { layoutShowing, removeColours, stepNames, type Model, type ModelElement } from './model.ts';

export interface Shape extends Box {
  id: string;
  collapsed?: boolean;
  waypoints?: { x: number; y: number }[];
  businessObject: ModelElement & { $parent?: Shape['businessObject'] };
}

/** The services of bpmn-js that are used here. */
interface Services {
  moddle: { fromXML(xml: string): Promise<Model> };
  elementRegistry: { get(id: string): Shape | undefined; getGraphics(shape: Shape): SVGElement };
  overlays: {
    add(shape: Shape, type: string, overlay: { html: HTMLElement; position: object; scale?: object }): string;
    remove(filter: string | { type: string }): void;
  };
  canvas: {
    addMarker(shape: Shape, marker: string): void;
    removeMarker(shape: Shape, marker: string): void;
    findRoot(shape: Shape): Shape;
    getRootElement(): Shape;
    setRootElement(root: Shape): void;
    resized(): void;
    scroll(by: { dx: number; dy: number }): void;
    viewbox(box?: Box): Box & { inner: Box; outer: Box; scale: number };
    zoom(scale: number, centre?: { x: number; y: number } | 'auto'): void;
  };
}

const [MIN_SCALE, MAX_SCALE] = [0.1, 2.5];

const translate = (text: string, values: Record<string, string>): string =>
  text === 'Open {element}' ? t('openSubProcess', values) : text;

/** A process as bpmn-js draws it, with a case's marks on it. */
export class Drawing {
  protected readonly viewer: Viewer<Services>;
  private readonly resizes = new ResizeObserver(() => this.onResize());
  private marked: [Shape, Mark][] = [];
  private landmarks: string[] = [];
  private isOpen = false;
  /** Once the reader has moved the view, it is theirs. */
  private isMoved = false;

  constructor(container: HTMLElement) {
    this.viewer = new Viewer<Services>({
      container,
      bpmnRenderer: {
        defaultFillColor: 'var(--diagram-fill)',
        defaultStrokeColor: 'var(--diagram-line)',
        defaultLabelColor: 'var(--diagram-text)',
      },
      additionalModules: [{ translate: ['value', translate] }],
    });
    const picture = container.querySelector('.djs-container > svg');
    picture?.setAttribute('role', 'img');
    picture?.setAttribute('aria-label', t('canvas'));
    // After the viewer's own listener, which puts a sub-process in the corner.
    this.viewer.on('root.set', 500, () => {
      if (!this.isOpen) return;
      this.isMoved = true;
      this.show(this.landmarks);
    });
    this.resizes.observe(container);
  }

  /** `isDrawn` is false if the file has no layout for this process, or a broken one. */
  async open(xml: string, landmarks: string[]): Promise<{ names: Map<string, string>; isDrawn: boolean }> {
    const model = await this.viewer.get('moddle').fromXML(xml);
    const layout = layoutShowing(model, landmarks);
    if (layout) {
      removeColours(model);
      this.isOpen = await this.viewer.importDefinitions(model.rootElement, layout).then(
        () => true,
        () => false,
      );
    }
    return { names: stepNames(model), isDrawn: this.isOpen };
  }

  mark(marks: ReadonlyMap<string, Mark>, landmarks: string[]): void {
    const [canvas, overlays] = [this.viewer.get('canvas'), this.viewer.get('overlays')];
    for (const [shape, mark] of this.marked) canvas.removeMarker(shape, `mark-${mark}`);
    overlays.remove({ type: 'mark' });
    this.marked = [...this.shapesFor(marks)];
    for (const [shape, mark] of this.marked) {
      canvas.addMarker(shape, `mark-${mark}`);
      if (shape.waypoints || (mark === 'done' && !shape.businessObject.$instanceOf('bpmn:Activity'))) continue;
      const html = Object.assign(document.createElement('span'), {
        className: classes.badge,
        title: t('mark', { mark }),
      });
      html.dataset.mark = mark;
      overlays.add(shape, 'mark', { html, position: { top: -9, right: 11 } });
    }
    this.landmarks = landmarks;
    if (this.isMoved) return;
    const [first] = this.shapes(landmarks);
    if (first) canvas.setRootElement(canvas.findRoot(first));
    // That step into a sub-process was not the reader's.
    this.isMoved = false;
    this.show(landmarks);
  }

  move(dx: number, dy: number): void {
    this.isMoved = true;
    this.viewer.get('canvas').scroll({ dx, dy });
  }

  zoom(factor: number, centre?: { x: number; y: number }): void {
    const canvas = this.viewer.get('canvas');
    this.isMoved = true;
    canvas.zoom(Math.min(Math.max(canvas.viewbox().scale * factor, MIN_SCALE), MAX_SCALE), centre ?? 'auto');
  }

  showAll(): void {
    this.isMoved = true;
    this.show([]);
  }

  destroy(): void {
    this.resizes.disconnect();
    this.viewer.destroy();
  }

  protected shapes(ids: string[]): Shape[] {
    const registry = this.viewer.get('elementRegistry');
    return ids.flatMap((id) => registry.get(id) ?? []).filter((shape) => shape.width > 0);
  }

  /** A collapsed sub-process also takes the most pressing mark of what is going on in it. */
  private shapesFor(marks: ReadonlyMap<string, Mark>): Map<Shape, Mark> {
    const registry = this.viewer.get('elementRegistry');
    const shapes = new Map<Shape, Mark>();
    const put = (shape: Shape, mark: Mark): void => {
      if (MARKS.indexOf(mark) <= MARKS.indexOf(shapes.get(shape) ?? 'done')) shapes.set(shape, mark);
    };
    for (const [id, mark] of marks) {
      const shape = registry.get(id);
      if (!shape) continue;
      put(shape, mark);
      for (let outer = shape.businessObject.$parent; outer && mark !== 'done'; outer = outer.$parent) {
        const holder = registry.get(outer.id ?? '');
        if (holder?.collapsed) put(holder, mark);
      }
    }
    return shapes;
  }

  private show(landmarks: string[]): void {
    const canvas = this.viewer.get('canvas');
    canvas.resized();
    const { inner, outer } = canvas.viewbox();
    // It has no size while it is hidden.
    if (outer.width === 0 || outer.height === 0) return;
    const landmark = this.shapes(landmarks).find((shape) => canvas.findRoot(shape) === canvas.getRootElement());
    canvas.viewbox(frame(inner, outer, landmark));
  }

  private onResize(): void {
    if (this.isOpen && !this.isMoved) this.show(this.landmarks);
    else this.viewer.get('canvas').resized();
  }
}
