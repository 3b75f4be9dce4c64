import { Button, Text } from '@mantine/core';
import { useId, type ReactNode } from 'react';
import { isProblem } from '../../../shared/api/problem.ts';
import { useCommands } from '../../../shared/keyboard/registry.ts';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import classes from '../item/item.module.css';
import { t } from '../messages.ts';
import type { Completion } from './use-completion.ts';
import type { Work } from './use-work.ts';

interface DecisionBarProps {
  /** The form is on the screen. */
  isReady: boolean;
  work: Work;
  completion: Completion;
}

export function DecisionBar({ isReady, work, completion }: DecisionBarProps): ReactNode {
  const { complete, isPending, error } = completion;
  const questionId = useId();
  // Two strokes, so that no stray key decides anything.
  const buttons =
    work.seen.answers.length > 0
      ? work.seen.answers.map((answer, index) => ({ answer, label: answer.label, keys: `d ${index + 1}` }))
      : [{ answer: undefined, label: t('complete'), keys: 'mod+Enter' }];
  useCommands(
    buttons.map(({ answer, label, keys }) => ({
      group: t('task'),
      label,
      keys,
      enabled: isReady && !work.isStale,
      run: () => complete(answer),
    })),
  );

  return (
    <>
      {work.isStale ? (
        <Text size="sm" fw={500} c="var(--app-warning)" role="alert">
          {t('reviewFirst')}
        </Text>
      ) : (
        !isProblem(error, 'STALE_REVISION') && <Refusal reason={error} />
      )}
      {work.seen.question && (
        <p id={questionId} className={classes.question}>
          {work.seen.question}
        </p>
      )}
      <div className={classes.decision}>
        <div
          className={classes.answers}
          role="group"
          aria-label={t('decide')}
          aria-describedby={work.seen.question && questionId}
        >
          {buttons.map(({ answer, label }, index) => (
            <Button
              key={index}
              variant={index === 0 ? 'filled' : 'default'}
              disabled={!isReady || work.isStale}
              loading={isPending && completion.answer?.label === answer?.label}
              // The second half of a double click may land on the next task.
              onClick={({ detail }) => detail < 2 && complete(answer)}
            >
              {label}
            </Button>
          ))}
        </div>
        <span className={classes.status} aria-live={work.draft.status === 'onlyHere' ? 'polite' : 'off'}>
          {work.draft.status !== 'none' && t(`draft.${work.draft.status}`)}
        </span>
      </div>
    </>
  );
}
