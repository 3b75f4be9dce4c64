import type { Setter } from '@millrace/api';
import type { ReactNode } from 'react';
import { RelativeTime } from '../../../../shared/ui/relative-time.tsx';
import { t } from '../messages.ts';
import { EventLink, ViewLink } from '../parts.tsx';
import { useNamesAt } from '../view.ts';
import classes from './panels.module.css';

/** Who or what gave a variable its value. One that a decision gave leads on to that decision's reasons. */
export function SetBy({ setter }: { setter: Setter }): ReactNode {
  const { source, elementId, name, by, reason, event, at, version } = setter;
  const nameOf = useNamesAt(version);
  const how = t(`set.${source}`, { element: elementId && nameOf(elementId), name });
  const who = by ?? (source === 'start' ? name : undefined);
  return (
    <span className={classes.setter}>
      {source === 'decision' ? (
        <ViewLink change={{ tab: 'why', element: elementId, variable: undefined }}>{how}</ViewLink>
      ) : (
        <>{who ? t('setBy', { how, by: who }) : how}</>
      )}
      {reason && <> · {t('quoted', { text: reason })}</>} · <RelativeTime time={at} /> · <EventLink event={event} />
    </span>
  );
}
