import type { Problem } from '@millrace/xml';
import { memo, useMemo, type ReactNode } from 'react';
import type { DiagramElement } from '../diagram/model/types.ts';
import { Overlay } from '../diagram/overlay.tsx';
import type { Stage } from '../diagram/stage.ts';
import { SeverityIcon } from './problem-count.tsx';
import classes from './problems.module.css';
import { countOf, wordingOf } from './wording.ts';

const MAX_IN_TITLE = 5;

/** A collapsed sub-process also shows what is wrong inside it. */
function byElement(stage: Stage, problems: Problem[]): Map<string, Problem[]> {
  const registry = stage.modeler.get('elementRegistry');
  const found = new Map<string, Problem[]>();
  const add = ({ id, parent }: DiagramElement, problem: Problem): void => {
    if (parent && !found.get(id)?.push(problem)) found.set(id, [problem]);
  };
  const elements = stage.elementsFor(problems.map(({ elementId }) => elementId));
  for (const [index, problem] of problems.entries()) {
    const element = elements[index];
    if (element) add(element, problem);
    for (let outer = element?.businessObject.$parent; outer; outer = outer.$parent) {
      const holder = registry.get(outer.id ?? '');
      if (holder?.collapsed) add(holder, problem);
    }
  }
  return found;
}

interface Props {
  stage: Stage;
  /** Errors first. */
  problems: Problem[];
  onOpen: (problem: Problem) => void;
}

/** The list of problems is the way to them by keyboard. */
const Marker = memo(function Marker({ stage, problems, onOpen }: Props): ReactNode {
  const [first] = problems;
  if (!first) return null;
  const nameOf = (id: string): string | undefined => stage.modeler.get('elementRegistry').get(id)?.businessObject.name;
  return (
    <button
      type="button"
      tabIndex={-1}
      className={classes.marker}
      data-severity={first.severity}
      aria-label={countOf(problems)}
      title={problems
        .slice(0, MAX_IN_TITLE)
        .map((problem) => wordingOf(problem, nameOf))
        .join('\n\n')}
      onClick={() => onOpen(first)}
    >
      <SeverityIcon severity={first.severity} size={18} />
    </button>
  );
});

export function ProblemMarkers({ stage, problems, onOpen }: Props): ReactNode {
  const marked = useMemo(() => [...byElement(stage, problems)], [stage, problems]);
  return marked.map(([id, list]) => (
    <Overlay key={id} modeler={stage.modeler} elementId={id}>
      <Marker stage={stage} problems={list} onOpen={onOpen} />
    </Overlay>
  ));
}
