import { Button, Loader, Text } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { CircleAlert, Lock, SearchX, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { isProblem, messageOf } from '../api/problem.ts';
import { t } from '../messages.ts';
import classes from './ui.module.css';

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  /** What to do next. */
  hint?: string;
  /** A button or a link. */
  action?: ReactNode;
  /** For a part of a page. */
  compact?: boolean;
  /** It stands in for a page, so its title is the page's heading. */
  isPage?: boolean;
  role?: 'alert';
}

export function Empty({ icon: Icon, title, hint, action, compact, isPage, role }: EmptyProps): ReactNode {
  return (
    <div className={classes.state} data-compact={compact || undefined} role={role}>
      {Icon && !compact && <Icon size={28} strokeWidth={1.5} className={classes.stateIcon} aria-hidden />}
      <Text component={isPage ? 'h1' : 'p'} fw={600}>
        {title}
      </Text>
      {hint && (
        <Text size="sm" c="dimmed" mb={action ? 8 : 0}>
          {hint}
        </Text>
      )}
      {action}
    </div>
  );
}

export function Loading({ compact }: { compact?: boolean }): ReactNode {
  return (
    <output
      className={`${classes.state} ${classes.delayed}`}
      data-compact={compact || undefined}
      aria-label={t('loading')}
    >
      <Loader size="sm" color="gray.5" />
    </output>
  );
}

const HomeButton = (): ReactNode => (
  <Button component={Link} to="/" variant="default" size="xs">
    {t('goHome')}
  </Button>
);

export const Forbidden = (): ReactNode => (
  <Empty icon={Lock} title={t('forbidden')} isPage hint={t('forbiddenHint')} action={<HomeButton />} />
);

export const NotFound = (): ReactNode => (
  <Empty icon={SearchX} title={t('notFound')} isPage hint={t('notFoundHint')} action={<HomeButton />} />
);

interface FailedProps {
  error: unknown;
  /** Without it, the button reloads the page. */
  retry?: () => unknown;
  compact?: boolean;
}

/** Whatever kept something from loading. A whole page that is refused or missing is worded as that. */
export function Failed({ error, retry, compact }: FailedProps): ReactNode {
  if (!compact && isProblem(error) && error.status === 403) return <Forbidden />;
  if (!compact && isProblem(error) && error.status === 404) return <NotFound />;
  const action = (
    <Button variant="default" size="xs" onClick={() => (retry ? retry() : location.reload())}>
      {t(retry ? 'tryAgain' : 'reload')}
    </Button>
  );
  return (
    <Empty
      role="alert"
      icon={CircleAlert}
      title={t('failed')}
      hint={messageOf(error)}
      action={action}
      compact={compact}
    />
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: unknown; refetch: () => unknown };
  compact?: boolean;
  children: (data: Data) => ReactNode;
}

/** A query's data, or why there is none yet. Data that is there stays, even if a refresh fails. */
export function Loaded<Data>({ query, compact, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? (
    <Failed error={query.error} retry={query.refetch} compact={compact} />
  ) : (
    <Loading compact={compact} />
  );
}
