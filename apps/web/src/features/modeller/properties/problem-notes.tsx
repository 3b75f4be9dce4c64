import type { Problem } from '@millrace/xml';
import { VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import { SeverityIcon, wordingOf } from '../problems/index.ts';
import { t } from './messages.ts';
import { wordsAtField } from './problem-words.ts';
import classes from './properties.module.css';

export function Fault({ severity, children }: Pick<Problem, 'severity'> & { children: string }): ReactNode {
  return (
    <p className={classes.fault} data-severity={severity}>
      <SeverityIcon severity={severity} />
      <span>
        <VisuallyHidden>{t('severity', { severity })} </VisuallyHidden>
        {children}
      </span>
    </p>
  );
}

/** `at` is the key of the setting that they stand beside. */
export function ProblemNotes({ problems = [], at }: { problems?: Problem[]; at?: string }): ReactNode {
  const worded = new Map(problems.map((each) => [at ? wordsAtField(each, at) : wordingOf(each), each.severity]));
  return [...worded].map(([words, severity]) => (
    <Fault key={words} severity={severity}>
      {words}
    </Fault>
  ));
}
