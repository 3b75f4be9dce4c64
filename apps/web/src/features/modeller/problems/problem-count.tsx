import { VisuallyHidden } from '@mantine/core';
import type { Problem } from '@millrace/xml';
import { CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import classes from './problems.module.css';
import { countOf, errorsIn } from './wording.ts';

export function SeverityIcon({ severity, size = 14 }: { severity: Problem['severity']; size?: number }): ReactNode {
  const Icon = severity === 'error' ? CircleX : TriangleAlert;
  return <Icon size={size} className={classes.icon} data-severity={severity} aria-hidden />;
}

/** The number of errors, or else of warnings, for beside a name. Nothing if there are none. */
export function ProblemCount({ problems }: { problems: Problem[] }): ReactNode {
  if (problems.length === 0) return null;
  const errors = errorsIn(problems);
  const severity = errors > 0 ? 'error' : 'warning';
  return (
    <span className={classes.count} data-severity={severity} title={countOf(problems)}>
      <SeverityIcon severity={severity} size={12} />
      <span aria-hidden>{errors || problems.length}</span>
      <VisuallyHidden>{countOf(problems)}</VisuallyHidden>
    </span>
  );
}
