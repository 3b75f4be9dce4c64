import { lazy, type ReactNode } from 'react';
import { Boundary } from '../../ui/boundary.tsx';
import { Loaded } from '../../ui/states.tsx';
import { api, usePart } from '../api.ts';

const Figure = lazy(() => import('./figure.tsx'));

/** Where the case stands. `height` is the drawing's, in pixels. */
export function Diagram({ itemKey, height = 280 }: { itemKey: string; height?: number }): ReactNode {
  const query = usePart(itemKey, 'diagram', () => api('getDiagram', { id: itemKey }));
  // Holds its place while it loads, so that nothing below it moves.
  const placeholder = <div style={{ height }} aria-busy />;
  if (query.isPending) return placeholder;
  return (
    <Loaded query={query} compact>
      {(diagram) => (
        <Boundary resetKey={itemKey} placeholder={placeholder}>
          <Figure key={itemKey} diagram={diagram} height={height} />
        </Boundary>
      )}
    </Loaded>
  );
}
