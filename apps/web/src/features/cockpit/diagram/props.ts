import type { DiagramElement } from '@millrace/api';
import type { ReactNode } from 'react';
import type { Mark } from '../../../shared/case/diagram/marks.ts';

export type { Mark };

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger';

/** Colour is never the only cue, so give the element an overlay too. */
export interface Tint {
  tone: Tone;
  /** From 0 to 1. Defaults to 0.4. */
  strength?: number;
}

/** A marker's badge is at the top right. On a flow, an overlay is at the middle. */
export type Corner = 'topLeft' | 'topRight' | 'bottomLeft' | 'bottomRight';

export interface Overlay {
  elementId: string;
  /** Defaults to `bottomLeft`. An element has one overlay in each corner. */
  corner?: Corner;
  content: ReactNode;
}

export interface DiagramProps {
  /** Tells apart two diagrams on one page, for screen readers. */
  label?: string;
  /** In pixels, or any CSS length. Defaults to 380. */
  height?: number | string;
  markers?: ReadonlyMap<string, Mark>;
  tints?: ReadonlyMap<string, Tint>;
  overlays?: readonly Overlay[];
  /** Explains tints and overlays: a `span` for each entry. */
  legend?: ReactNode;
  /** If all of it would be too small to read, the view follows the first of these until the reader moves it. */
  landmarks?: readonly string[];
  selected?: string;
  /** By a click, or from the list in the toolbar. A click beside the elements selects none. */
  onSelect?: (elementId: string | undefined) => void;
  /** Defaults to all but flows. */
  canSelect?: (element: DiagramElement) => boolean;
}
