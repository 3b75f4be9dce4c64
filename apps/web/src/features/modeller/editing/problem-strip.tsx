import { Anchor } from '@mantine/core';
import type { Problem } from '@millrace/xml';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { countOf, ProblemList, useProblems } from '../problems/index.ts';
import classes from './editing.module.css';
import { t } from './messages.ts';

interface Props {
  fileId: string;
  onOpen: (problem: Problem) => void;
  nameOf?: (elementId: string) => string | undefined;
}

/** What a deployment would say of the file. It lies below the editor, so that nothing moves while one types. */
export function ProblemStrip({ fileId, ...list }: Props): ReactNode {
  const { byFile, state, retry } = useProblems();
  const problems = byFile.get(fileId);
  return (
    <section className={classes.problems} aria-label={t('problems')} aria-busy={state === 'checking'}>
      <output>
        {state === 'failed' ? (
          <>
            {t('checkFailed')}
            <Anchor component="button" size="xs" onClick={retry}>
              {t('checkAgain')}
            </Anchor>
          </>
        ) : !problems ? (
          t('checking')
        ) : problems.length > 0 ? (
          <b>{countOf(problems)}</b>
        ) : (
          <>
            <CircleCheck size={14} color="var(--app-success)" aria-hidden />
            {t('clean')}
          </>
        )}
      </output>
      {!!problems?.length && (
        <div>
          <ProblemList label={t('problems')} problems={problems} {...list} />
        </div>
      )}
    </section>
  );
}
