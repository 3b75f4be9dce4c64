import { Checkbox } from '@mantine/core';
import type { InboxItem, InboxSelection } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import { CircleCheck, CircleDashed, ClipboardList, Layers, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { isFilled } from '../../../shared/forms/plain-words.ts';
import { currentSession } from '../../../shared/session/session.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { isSimple, type Ticks } from '../bulk/ticks.ts';
import { Columns, DueMark, FollowUpMark, PriorityMark } from '../marks.tsx';
import { t } from '../messages.ts';
import { isMe, titleOf } from '../words.ts';
import classes from './list.module.css';
import type { Row } from './rows.ts';

interface ItemRowProps {
  row: Row;
  selection: InboxSelection;
  isOpen: boolean;
  ticks: Ticks;
}

function noteOn({ item: { assignee, delegatedBy, ending, message }, isGone }: Row): string | null | undefined {
  if (isGone) return t('rowGone');
  if (ending) return ending.decision;
  if (!assignee) return message;
  const standsIn = currentSession().standsInFor.some(({ username }) => username === assignee.username);
  if (standsIn) return t('rowFor', { name: assignee.name });
  if (!isMe(assignee.username)) return t('rowHeldBy', { name: assignee.name });
  return delegatedBy && t('rowFor', { name: delegatedBy.name });
}

function stepOf(row: Row): string {
  const [{ name: step, message }, note] = [row.item, noteOn(row)];
  if (!note) return step;
  // Why it is parked is mostly a sentence about the step, and the line has no room to name it twice.
  return note === message && note.includes(`"${step}"`) ? note : t('stepAndNote', { step, note });
}

function KindIcon({ item, isGone }: Row): ReactNode {
  if (isGone) return <CircleDashed size={16} aria-hidden />;
  if (item.kind === 'parked') return <TriangleAlert size={16} color="var(--app-warning)" aria-hidden />;
  if (item.kind === 'operation') return <Layers size={16} aria-hidden />;
  return item.ending ? <CircleCheck size={16} aria-hidden /> : <ClipboardList size={16} aria-hidden />;
}

function When({ item }: { item: InboxItem }): ReactNode {
  if (item.dueAt) return <DueMark time={item.dueAt} />;
  return <RelativeTime time={item.ending?.at ?? item.createdAt} />;
}

export function ItemRow({ row, selection, isOpen, ticks }: ItemRowProps): ReactNode {
  const { item, isGone } = row;
  const title = titleOf(item);
  const columns = item.columns.filter(isFilled);
  return (
    <div className={classes.row} data-open={isOpen || undefined} data-gone={isGone || undefined}>
      {isSimple(row) ? (
        <label className={classes.lead}>
          <Checkbox
            size="xs"
            radius="sm"
            aria-label={t('tick', { title })}
            checked={ticks.has(item.key)}
            onChange={() => ticks.toggle(item.key)}
          />
        </label>
      ) : (
        <span className={classes.lead}>
          <KindIcon {...row} />
        </span>
      )}
      <Link to="/inbox/$key" params={{ key: item.key }} search={selection} preload={false} className={classes.link}>
        <span className={classes.line}>
          <span className={classes.title}>{title}</span>
          <PriorityMark priority={item.priority} />
        </span>
        <span className={classes.line}>
          <span className={classes.text}>{stepOf(row)}</span>
          <When item={item} />
        </span>
        <span className={classes.line}>
          {columns.length > 0 ? (
            <span className={classes.columns}>
              <Columns columns={columns} />
            </span>
          ) : (
            <span className={classes.text}>{item.processName}</span>
          )}
          {item.followUpAt && <FollowUpMark time={item.followUpAt} isBrief />}
        </span>
      </Link>
    </div>
  );
}
