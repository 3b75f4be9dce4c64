import { Text } from '@mantine/core';
import type { ParkedDetail } from '@millrace/api';
import { CircleCheck, CircleDashed, CircleHelp, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Copyable } from '../../../shared/ui/copyable.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { t } from '../messages.ts';
import { isInDoubt } from './options.ts';
import classes from './parked.module.css';

type Attempt = ParkedDetail['attempts'][number];

/** Attempts in a row that failed alike are told once. */
function inRuns(attempts: Attempt[]): { first: number; last: Attempt }[] {
  const runs: { first: number; last: Attempt }[] = [];
  for (const attempt of attempts) {
    const run = runs.at(-1);
    if (run?.last.message === attempt.message) run.last = attempt;
    else runs.push({ first: attempt.attempt, last: attempt });
  }
  return runs;
}

const None = ({ text }: { text: string }): ReactNode => (
  <Text size="sm" c="dimmed">
    {text}
  </Text>
);

export function Attempts({ parked: { attempts } }: { parked: ParkedDetail }): ReactNode {
  if (attempts.length === 0) return <None text={t('noAttempts')} />;
  return (
    <ol className={classes.record}>
      {inRuns(attempts).map(({ first, last }, index) => (
        <li key={index}>
          <div>
            {last.message}
            <Text size="xs" c="dimmed">
              {t(first === last.attempt ? 'attempt' : 'attempts', { first, last: last.attempt })}{' '}
              <RelativeTime time={last.at} />
            </Text>
          </div>
        </li>
      ))}
    </ol>
  );
}

function EffectIcon({ state }: { state: string }): ReactNode {
  if (isInDoubt(state)) return <CircleHelp size={16} color="var(--app-warning)" aria-hidden />;
  if (state === 'applied') return <CircleCheck size={16} color="var(--app-success)" aria-hidden />;
  return state === 'compensated' ? <Undo2 size={16} aria-hidden /> : <CircleDashed size={16} aria-hidden />;
}

export function Effects({ parked: { effects } }: { parked: ParkedDetail }): ReactNode {
  if (effects.length === 0) return <None text={t('noEffects')} />;
  return (
    <ul className={classes.record}>
      {effects.map(({ name, state, role, operationKey }, index) => (
        <li key={index}>
          <EffectIcon state={state} />
          <div>
            {t('effect', { name, state })}
            {role === 'pivot' && (
              <Text size="xs" c="dimmed">
                {t('isPivot')}
              </Text>
            )}
            {isInDoubt(state) && (
              <Text size="xs" c="dimmed">
                {t('lookUpBy')} <Copyable value={operationKey} what={t('operationKey')} />
              </Text>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
