import { Button, Text } from '@mantine/core';
import type { Timeline as History, TimelineEntry } from '@millrace/api';
import {
  ArrowRight,
  Check,
  CircleCheck,
  Clock,
  Flag,
  Pencil,
  Play,
  RotateCcw,
  TriangleAlert,
  Undo2,
  UserCheck,
  UserMinus,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { RelativeTime } from '../ui/relative-time.tsx';
import { Loaded } from '../ui/states.tsx';
import { api, usePart } from './api.ts';
import classes from './case.module.css';
import { t } from './messages.ts';
import { describe } from './sentences.ts';

const SHOWN_AT_FIRST = 12;

const ICONS: Record<TimelineEntry['kind'], LucideIcon> = {
  started: Play,
  stepDone: Check,
  stepUndone: Undo2,
  taskCreated: Clock,
  claimed: UserCheck,
  released: UserMinus,
  reassigned: ArrowRight,
  delegated: ArrowRight,
  decided: CircleCheck,
  revised: Pencil,
  moved: ArrowRight,
  askedAgain: RotateCcw,
  wentOnLapsed: TriangleAlert,
  parked: TriangleAlert,
  resolved: Wrench,
  withdrawn: Undo2,
  ended: Flag,
};

function Entry({ entry }: { entry: TimelineEntry }): ReactNode {
  const Icon = ICONS[entry.kind];
  const { sentence, quote } = describe(entry);
  return (
    <li className={classes.entry} data-kind={entry.kind}>
      <Icon size={14} aria-hidden />
      <div>
        <span className={classes.sentence}>{sentence}</span>{' '}
        <span className={classes.facts}>
          {entry.revision !== null && <span>{t('revision', { revision: entry.revision })}</span>}
          <RelativeTime time={entry.at} />
        </span>
        {quote && <blockquote>{quote}</blockquote>}
      </div>
    </li>
  );
}

function Entries({ entries, hasEarlier }: History): ReactNode {
  // Fixed at the first render, so that a new entry does not push an old one out from under the reader.
  const [folded, setFolded] = useState(Math.max(entries.length - SHOWN_AT_FIRST, 0));
  return (
    <div>
      {folded > 0 && (
        <Button variant="subtle" size="compact-xs" mb={8} onClick={() => setFolded(0)}>
          {t('showEarlier', { count: folded })}
        </Button>
      )}
      {folded === 0 && hasEarlier && (
        <Text size="xs" c="dimmed" mb={8}>
          {t('cut')}
        </Text>
      )}
      <ol className={classes.list} aria-label={t('timeline')}>
        {entries.slice(folded).map((entry, index) => (
          <Entry key={folded + index} entry={entry} />
        ))}
      </ol>
    </div>
  );
}

export function Timeline({ itemKey }: { itemKey: string }): ReactNode {
  const query = usePart(itemKey, 'timeline', () => api('getTimeline', { id: itemKey }));
  return (
    <Loaded query={query} compact>
      {(history) => <Entries key={itemKey} {...history} />}
    </Loaded>
  );
}
