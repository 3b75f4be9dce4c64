import type { InstanceAction, Json, Operation } from '@millrace/api';
import { Fragment, type ReactNode } from 'react';
import { formatDuration } from '../i18n/format.ts';
import { t } from './messages.ts';
import { useElementNames } from './names.ts';
import classes from './operations.module.css';

const SHARES_SHOWN = 6;
const ELEMENT_FIELDS = new Set(['elementId', 'scope', 'activate', 'terminate', 'despite', 'toElement']);

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** Exactly, since this is what is approved: the text "40" is not the number 40. */
function linesOf(field: string, value: Json): string[] {
  if (Array.isArray(value)) return value.flatMap((part) => linesOf(field, part));
  if (typeof value !== 'object' || value === null) return [String(value)];
  return Object.entries(value).map(([name, part]) =>
    field === 'mapping' && typeof part === 'string'
      ? t('mapped', { from: name, to: part })
      : t('pair', { name, value: JSON.stringify(part) }),
  );
}

/** Every field of the action, so that nothing is approved unseen. */
export function ActionFacts({
  action,
  processes,
}: {
  action: InstanceAction;
  processes?: Operation['processes'];
}): ReactNode {
  const { type, action: how, ...rest } = action as Record<string, Json> & Pick<InstanceAction, 'type'>;
  const fields = Object.entries(rest)
    .map(([name, value]) => ({ name, lines: value === undefined ? [] : linesOf(name, value) }))
    .filter(({ lines }) => lines.length > 0);
  const nameOf = useElementNames(
    processes,
    fields.some(({ name }) => ELEMENT_FIELDS.has(name)),
  );
  return (
    <>
      <p>{t(`action.${type}`, { how: typeof how === 'string' ? how : '' })}</p>
      {fields.map(({ name, lines }) => (
        <div key={name} className={classes.field}>
          <span>{t('field', { name })}</span>
          {lines.map((line, index) => (
            <Fragment key={index}>
              {ELEMENT_FIELDS.has(name) && nameOf(line)} <code>{line}</code>
            </Fragment>
          ))}
        </div>
      ))}
    </>
  );
}

export function Processes({ processes }: Pick<Operation, 'processes'>): ReactNode {
  const others = processes.slice(SHARES_SHOWN).reduce((sum, { count }) => sum + count, 0);
  return (
    <ul className={classes.shares}>
      {processes.slice(0, SHARES_SHOWN).map((share) => (
        <li key={`${share.version} ${share.workflowType}`}>{t('share', share)}</li>
      ))}
      {others > 0 && <li>{t('moreShares', { count: others })}</li>}
    </ul>
  );
}

/** Why, what, to which instances and how fast. `children` go with the list. */
export function Proposal({ operation, children }: { operation: Operation; children?: ReactNode }): ReactNode {
  const { reason, action, cause, processes, filter, rate, total } = operation;
  return (
    <dl className={classes.facts}>
      <Fact name={t('why')}>
        <p className={classes.reason}>{reason}</p>
      </Fact>
      <Fact name={t('what')}>
        <ActionFacts action={action} processes={processes} />
        {cause && <p>{t('cause', cause)}</p>}
      </Fact>
      <Fact name={t('which')}>
        <Processes processes={processes} />
        <div className={classes.field}>
          <span>{t('filter')}</span>
          <code>{filter}</code>
        </div>
        <p className={classes.quiet}>{t('frozen')}</p>
        {children}
      </Fact>
      <Fact name={t('howFast')}>
        {t(total > 2 * rate ? 'rate' : 'rateOnly', { rate, time: formatDuration((total / rate) * 1000) })}
      </Fact>
    </dl>
  );
}
