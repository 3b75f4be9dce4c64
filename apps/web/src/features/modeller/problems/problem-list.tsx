import { Button, VisuallyHidden } from '@mantine/core';
import type { Problem } from '@millrace/xml';
import { useState, type ReactNode } from 'react';
import { t } from './messages.ts';
import { SeverityIcon } from './problem-count.tsx';
import classes from './problems.module.css';
import { wordingOf } from './wording.ts';

const SHOWN_AT_FIRST = 50;

interface Props {
  label: string;
  problems: Problem[];
  onOpen: (problem: Problem) => void;
  /** What a problem's element is called, if it has a name. */
  nameOf?: (elementId: string) => string | undefined;
}

export function ProblemList({ label, problems, onOpen, nameOf }: Props): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? problems : problems.slice(0, SHOWN_AT_FIRST);
  const titleOf = ({ elementId, line }: Problem): string | undefined =>
    elementId ? nameOf?.(elementId) : line === undefined ? undefined : t('line', { line });
  return (
    <>
      <ul className={classes.list} aria-label={label}>
        {shown.map((problem, index) => (
          <li key={index}>
            <button type="button" data-code={problem.code} onClick={() => onOpen(problem)}>
              <SeverityIcon severity={problem.severity} />
              <span>
                <VisuallyHidden>{t('severity', { severity: problem.severity })} </VisuallyHidden>
                <strong>{titleOf(problem)}</strong> {wordingOf(problem, nameOf)}
              </span>
            </button>
          </li>
        ))}
      </ul>
      {shown.length < problems.length && (
        <Button variant="subtle" size="compact-xs" mx={12} mb={8} onClick={() => setShowsAll(true)}>
          {t('showAll', { count: problems.length })}
        </Button>
      )}
    </>
  );
}
