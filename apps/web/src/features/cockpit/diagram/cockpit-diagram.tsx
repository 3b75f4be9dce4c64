import { lazy, useEffect, type ReactNode } from 'react';
import { Boundary } from '../../../shared/ui/boundary.tsx';
import { Loaded } from '../../../shared/ui/states.tsx';
import classes from './diagram.module.css';
import type { DiagramProps } from './props.ts';
import { useDiagram, type DefinitionId } from './use-diagram.ts';

const loadFigure = (): Promise<typeof import('./figure.tsx')> => import('./figure.tsx');
const Figure = lazy(loadFigure);

export function CockpitDiagram({
  definition,
  height = 380,
  ...props
}: DiagramProps & { definition: DefinitionId }): ReactNode {
  const query = useDiagram(definition);
  // The script comes while the drawing does. `Figure` reports it if it fails.
  useEffect(() => void loadFigure().catch(() => undefined), []);
  const placeholder = <div className={classes.placeholder} style={{ height }} aria-busy />;
  if (query.isPending) return placeholder;
  return (
    <Loaded query={query} compact>
      {(diagram) => {
        const key = `${diagram.version} ${diagram.processId}`;
        return (
          <Boundary resetKey={key} placeholder={placeholder}>
            <Figure key={key} diagram={diagram} height={height} {...props} />
          </Boundary>
        );
      }}
    </Loaded>
  );
}
