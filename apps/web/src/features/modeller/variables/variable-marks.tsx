import { Eye, Pencil } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Overlay } from '../diagram/overlay.tsx';
import { useModeler } from '../diagram/use-modeler.ts';
import { groupBy } from './analysis/group-by.ts';
import type { Step } from './analysis/steps.ts';
import type { Use } from './analysis/use.ts';
import { t } from './messages.ts';
import classes from './variables.module.css';

function Mark({
  elementId,
  name,
  writes,
  reads,
}: {
  elementId: string;
  name: string;
  writes: boolean;
  reads: boolean;
}): ReactNode {
  const { modeler } = useModeler();
  const element = modeler.get('elementRegistry').get(elementId);
  useEffect(() => {
    if (!element?.parent) return undefined;
    const [canvas, tone] = [modeler.get('canvas'), writes ? 'tone-success' : 'tone-accent'];
    canvas.addMarker(element, tone);
    return () => {
      if (modeler.get('elementRegistry').get(element.id) === element) canvas.removeMarker(element, tone);
    };
  }, [modeler, element, writes]);
  return (
    <Overlay modeler={modeler} elementId={elementId} corner="bottom-left">
      <span className={classes.marks}>
        {writes && <Pencil size={20} data-access="write" role="img" aria-label={t('writesIt', { name })} />}
        {reads && <Eye size={20} data-access="read" role="img" aria-label={t('readsIt', { name })} />}
      </span>
    </Overlay>
  );
}

/** Shows on the diagram what writes and what reads a variable. A collapsed sub-process stands for what is in it. */
export function VariableMarks({ name, uses }: { name: string; uses: readonly Use[] }): ReactNode {
  const registry = useModeler().modeler.get('elementRegistry');
  const shownBy = ({ parent }: Step): string[] =>
    parent ? [...(registry.get(parent.id)?.collapsed ? [parent.id] : []), ...shownBy(parent)] : [];
  const marks = uses.flatMap(({ step, mention }) =>
    [step.id, ...shownBy(step)].map((id) => ({ id, access: mention.access })),
  );
  return [...groupBy(marks, ({ id }) => id)].map(([id, all]) => (
    <Mark
      key={id}
      elementId={id}
      name={name}
      writes={all.some(({ access }) => access === 'write')}
      reads={all.some(({ access }) => access === 'read')}
    />
  ));
}
