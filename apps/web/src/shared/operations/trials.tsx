import type { Operation, OperationPreview, OperationTrial } from '@millrace/api';
import { useQuery } from '@tanstack/react-query';
import { CircleCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatList } from '../i18n/format.ts';
import { Loaded } from '../ui/states.tsx';
import { api } from './api.ts';
import { t } from './messages.ts';
import { useElementNames } from './names.ts';
import classes from './operations.module.css';

const STEP_LISTS = ['repeatedEffects', 'inDoubt', 'parkedAt'] as const;

interface Remark {
  workflowId: string;
  kind: string;
  text: string;
}

function remarksOn({ workflowId, refusal, warnings }: OperationTrial): Remark[] {
  if (refusal) return [{ workflowId, kind: refusal.code, text: refusal.detail }];
  return warnings.map(({ code, elementId, message }) => ({ workflowId, kind: `${code} ${elementId}`, text: message }));
}

/** A line for each kind, in the words for the first instance that has it. */
function Remarks({ remarks }: { remarks: Remark[] }): ReactNode {
  return [...new Set(remarks.map(({ kind }) => kind))].map((kind) => {
    const alike = remarks.filter((remark) => remark.kind === kind);
    const [id, ...others] = new Set(alike.map(({ workflowId }) => workflowId));
    return (
      <p key={kind} className={classes.quiet}>
        <strong>{t('andOthers', { id, count: others.length })}</strong> {alike[0]?.text}
      </p>
    );
  });
}

/** What a dry run has found: where the action would not work, and the harm that it would do where it would. */
export function Trials({ trials, processes }: Pick<OperationPreview, 'trials' | 'processes'>): ReactNode {
  const lists = STEP_LISTS.map((list) => ({ list, found: trials.filter((trial) => trial[list].length > 0) })).filter(
    ({ found }) => found.length > 0,
  );
  const nameOf = useElementNames(processes, lists.length > 0);
  if (trials.length === 0) return <p className={classes.quiet}>{t('noneLeft')}</p>;
  const failing = trials.filter(({ refusal }) => refusal).length;
  const remarks = trials.flatMap(remarksOn);
  const isFine = remarks.length + lists.length === 0;
  const Icon = isFine ? CircleCheck : TriangleAlert;
  const named = (ids: string[]): string =>
    formatList([...new Set(ids)].map((id) => t('quoted', { name: nameOf(id) ?? id })));
  return (
    <div className={classes.trials} data-fine={isFine || undefined}>
      <Icon size={16} aria-hidden />
      <div>
        <p>{t(failing === 0 ? 'allWork' : 'someFail', { count: trials.length, failing })}</p>
        <Remarks remarks={remarks} />
        {lists.map(({ list, found }) => (
          <p key={list}>
            {t(`steps.${list}`, { count: found.length, steps: named(found.flatMap((trial) => trial[list])) })}
          </p>
        ))}
      </div>
    </div>
  );
}

/** A dry run on an operation's frozen list, as its instances stand now. */
export function PendingTrials({ operation: { id, processes } }: { operation: Operation }): ReactNode {
  const query = useQuery({
    queryKey: ['operation-trials', id],
    queryFn: ({ signal }) => api('tryOperation', { id, signal }),
    gcTime: 0,
  });
  return (
    <section aria-label={t('dryRun')}>
      <Loaded query={query} compact>
        {({ trials }) => <Trials trials={trials} processes={processes} />}
      </Loaded>
    </section>
  );
}
