import type { OperationTrial } from '@millrace/api';
import { useQuery } from '@tanstack/react-query';
import { CircleCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatList } from '../i18n/format.ts';
import { Loaded } from '../ui/states.tsx';
import { api } from './api.ts';
import { t } from './messages.ts';
import classes from './operations.module.css';

/** What a dry run has found, with a line for each kind of refusal. */
export function Trials({ trials }: { trials: OperationTrial[] }): ReactNode {
  if (trials.length === 0) return <p className={classes.quiet}>{t('noneLeft')}</p>;
  const failing = trials.filter(({ refusal }) => refusal);
  const repeated = [...new Set(trials.flatMap(({ repeatedEffects }) => repeatedEffects))];
  const codes = [...new Set(failing.map(({ refusal }) => refusal?.code))];
  const isFine = failing.length + repeated.length === 0;
  const Icon = isFine ? CircleCheck : TriangleAlert;
  return (
    <div className={classes.trials} data-fine={isFine || undefined}>
      <Icon size={16} aria-hidden />
      <div>
        <p>{t(failing.length === 0 ? 'allWork' : 'someFail', { count: trials.length, failing: failing.length })}</p>
        {repeated.length > 0 && <p>{t('repeats', { steps: formatList(repeated) })}</p>}
        {codes.map((code) => {
          const [first, ...others] = failing.filter(({ refusal }) => refusal?.code === code);
          return (
            <p key={code} className={classes.quiet}>
              <strong>{t('andOthers', { id: first?.workflowId, count: others.length })}</strong>{' '}
              {first?.refusal?.detail}
            </p>
          );
        })}
      </div>
    </div>
  );
}

/** A dry run on an operation's frozen list, as its instances stand now. */
export function PendingTrials({ id }: { id: string }): ReactNode {
  const query = useQuery({
    queryKey: ['operation-trials', id],
    queryFn: ({ signal }) => api('tryOperation', { id, signal }),
    gcTime: 0,
  });
  return (
    <section aria-label={t('dryRun')}>
      <Loaded query={query} compact>
        {({ trials }) => <Trials trials={trials} />}
      </Loaded>
    </section>
  );
}
