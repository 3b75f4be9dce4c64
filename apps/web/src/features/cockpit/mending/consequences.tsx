import { Checkbox } from '@mantine/core';
import type { ActionPreview } from '@millrace/api';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatList } from '../../../shared/i18n/format.ts';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import type { NameOf } from '../diagram/index.ts';
import classes from './mending.module.css';
import { t } from './messages.ts';
import { RepeatedSteps } from './repeated-steps.tsx';

interface ConsequencesProps {
  preview: ActionPreview;
  nameOf: NameOf;
  /** The elements whose guards the operator has overridden. */
  despite: string[];
  onDespite: (elementIds: string[]) => void;
}

function Warning({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className={classes.warning}>
      <TriangleAlert size={16} aria-hidden />
      <div>{children}</div>
    </div>
  );
}

function Aftermath({ after, nameOf }: { after: NonNullable<ActionPreview['after']>; nameOf: NameOf }): ReactNode {
  const { status, active, stopped, incidents, inDoubt } = after;
  const names = (ids: string[]): { names: string } => ({
    names: formatList(ids.map((id) => t('quoted', { name: nameOf(id) }))),
  });
  const standing = active.length > 0 ? t('waitsAt', names(active)) : t('goesOn');
  return (
    <>
      <p>
        {stopped.length > 0 && `${t('stopped', names(stopped))} `}
        {status === 'running' ? standing : t('ends', { status })}
      </p>
      {inDoubt.length > 0 && <Warning>{t('inDoubt', names(inDoubt))}</Warning>}
      {incidents.map(({ elementId, message }, index) => (
        <Warning key={index}>{t('parks', { name: names([elementId]).names, message })}</Warning>
      ))}
    </>
  );
}

export function Consequences({
  preview: { refusal, guards, after, reset },
  nameOf,
  despite,
  onDespite,
}: ConsequencesProps): ReactNode {
  if (!after) return <Refusal reason={refusal?.detail} />;
  return (
    <>
      {reset && <p>{t('keeps', { event: reset.toEvent, version: reset.version })}</p>}
      <Aftermath after={after} nameOf={nameOf} />
      {reset && <RepeatedSteps reset={reset} nameOf={nameOf} />}
      {reset?.warnings.map(({ message }, index) => (
        <Warning key={index}>{message}</Warning>
      ))}
      {guards.map(({ elementId, message }, index) => (
        <Warning key={index}>
          <p>{message}</p>
          <Checkbox
            mt={6}
            label={t('override')}
            aria-label={t('overrideOf', { message })}
            checked={despite.includes(elementId)}
            onChange={({ currentTarget }) =>
              onDespite(currentTarget.checked ? [...despite, elementId] : despite.filter((id) => id !== elementId))
            }
          />
        </Warning>
      ))}
    </>
  );
}
