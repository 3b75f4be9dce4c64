import { Button } from '@mantine/core';
import type { Problem } from '@millrace/xml';
import { CircleAlert, CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty, Loading } from '../../../shared/ui/states.tsx';
import { outlineOf, useFiles, useWorkspace } from '../workspace/index.ts';
import { t } from './messages.ts';
import { ProblemList } from './problem-list.tsx';
import classes from './problems.module.css';
import { useProblems } from './use-problems.ts';
import { countOf } from './wording.ts';

interface Props {
  fileId: string;
  /** For a problem in this file. One in another file opens that file. */
  onOpen: (problem: Problem) => void;
  nameOf?: (elementId: string) => string | undefined;
}

/** The open file's problems, then those of the project's other files. */
export function ProblemsPanel({ fileId, onOpen, nameOf }: Props): ReactNode {
  const { open } = useWorkspace();
  const { byFile, state, failure, retry } = useProblems();
  const others = useFiles().filter(({ id }) => id !== fileId && byFile.get(id)?.length);
  const here = byFile.get(fileId);

  if (state === 'failed') {
    const action = (
      <Button variant="default" size="xs" onClick={retry}>
        {t('tryAgain')}
      </Button>
    );
    return <Empty role="alert" icon={CircleAlert} title={t('failed')} hint={failure} action={action} />;
  }
  if (!here) return <Loading compact />;
  return (
    <div className={classes.panel} aria-busy={state === 'checking'}>
      {here.length + others.length === 0 ? (
        <Empty icon={CircleCheck} title={t('clean')} hint={t('cleanHint')} />
      ) : (
        <p className={classes.summary}>
          {here.length === 0 ? (
            t('cleanHere')
          ) : (
            <>
              <b>{countOf(here)}.</b> {t('blocks')}
            </>
          )}
        </p>
      )}
      {here.length > 0 && <ProblemList label={t('thisFile')} problems={here} onOpen={onOpen} nameOf={nameOf} />}
      {others.map((file) => (
        <section key={file.id}>
          <h2>{file.name}</h2>
          <ProblemList
            label={t('inFile', { name: file.name })}
            problems={byFile.get(file.id) ?? []}
            nameOf={(id) => outlineOf(file).names.get(id)}
            onOpen={({ elementId, code }) => void open(file.id, { element: elementId, field: code })}
          />
        </section>
      ))}
    </div>
  );
}
