import type { Json } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import { useMemo, useState, type ReactNode } from 'react';
import classes from './instance.module.css';
import { t } from './messages.ts';
import { oneLine } from './one-line.ts';
import type { View } from './view.ts';

const LONGEST_INLINE = 90;

export const Fact = ({ label, children }: { label: string; children: ReactNode }): ReactNode => (
  <div>
    <dt>{label}</dt>
    <dd>{children}</dd>
  </div>
);

export const InstanceLink = ({ to, children }: { to: { executionId: string }; children: ReactNode }): ReactNode => (
  <Link className={classes.link} to="/cockpit/instances/$key" params={{ key: to.executionId }}>
    {children}
  </Link>
);

interface ViewLinkProps {
  change: View;
  className?: string;
  title?: string;
  isCurrent?: boolean;
  children: ReactNode;
}

/** Leads to the same instance, with some of the view changed. */
export const ViewLink = ({ change, className = classes.link, isCurrent, ...props }: ViewLinkProps): ReactNode => (
  <Link
    {...props}
    from="/cockpit/instances/$key"
    search={(search) => ({ ...search, ...change })}
    resetScroll={false}
    activeOptions={{ exact: true }}
    className={className}
    aria-current={isCurrent || undefined}
  />
);

export const EventLink = ({ event }: { event: number }): ReactNode => (
  <ViewLink change={{ event }} title={t('stateAtEvent', { event })}>
    {t('atEvent', { event })}
  </ViewLink>
);

export const Iteration = ({ of }: { of: number[] | undefined }): ReactNode =>
  of && <span className={classes.quiet}> {t('iteration', { numbers: of.join('.') })}</span>;

interface LiteralProps {
  value: Json;
  abridged?: boolean;
  /** Stands for it until it is unfolded. */
  label?: string;
}

/** A value as JSON, since a condition tells 5 from "5". A long one unfolds. */
export function Literal({ value, abridged, label }: LiteralProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const text = useMemo(() => oneLine(value), [value]);
  if (text.length <= LONGEST_INLINE && !abridged && !label) return <code className={classes.code}>{text}</code>;
  return (
    <details className={classes.literal} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{label ?? <code className={classes.code}>{text.slice(0, LONGEST_INLINE)}…</code>}</summary>
      {isOpen && <pre className={classes.code}>{JSON.stringify(value, null, 2)}</pre>}
      {abridged && <p className={classes.quiet}>{t('cutShort')}</p>}
    </details>
  );
}
