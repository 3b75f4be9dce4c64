import type { DiagramElement } from '../model/types.ts';
import { moduleOf } from './module.ts';

/** `canvas.css` gives these their values, for light and dark. */
export const themedRenderer = {
  defaultFillColor: 'var(--diagram-fill)',
  defaultStrokeColor: 'var(--diagram-line)',
  defaultLabelColor: 'var(--diagram-text)',
};

const PLAIN_COLOUR = /^(?:#[\da-f]{3,8}|[a-z]+|rgba?\([\d\s.,%]+\))$/i;

const mixed = (colour: unknown, rest: string): string | undefined =>
  typeof colour === 'string' && PLAIN_COLOUR.test(colour) ? `color-mix(in srgb, ${colour} ${rest})` : undefined;

/** An author's colours were chosen for white paper. In the dark, fills are dimmed and lines are lightened. */
export const coloursModule = moduleOf((get) => {
  get('eventBus').on(
    ['render.shape', 'render.connection'],
    2000,
    (event: { element: DiagramElement; attrs: Record<string, unknown> }) => {
      const { di } = event.element as Partial<DiagramElement>;
      if (!di) return;
      const label = di.label as typeof di | undefined;
      const fill = mixed(
        di.get('color:background-color') ?? di.get('bioc:fill'),
        'var(--diagram-tint), var(--diagram-fill)',
      );
      const line = di.get('color:border-color') ?? di.get('bioc:stroke') ?? label?.get('color:color');
      event.attrs.fill ??= fill;
      event.attrs.stroke ??= mixed(line, 'var(--diagram-ink), white');
    },
  );
});

/** Where colour tells a state, an author's green would read as done or added. It takes back what `coloursModule` set. */
export const noOwnColoursModule = moduleOf((get) => {
  get('eventBus').on(['render.shape', 'render.connection'], 1900, ({ attrs }: { attrs: Record<string, unknown> }) => {
    attrs.fill &&= themedRenderer.defaultFillColor;
    attrs.stroke &&= themedRenderer.defaultStrokeColor;
  });
});
