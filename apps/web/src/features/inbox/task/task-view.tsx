import { Text } from '@mantine/core';
import type { TaskDetail } from '@millrace/api';
import { useRef, useState, type ReactNode } from 'react';
import { isProblem } from '../../../shared/api/problem.ts';
import { FormView, type FormHandle } from '../../../shared/forms/form-view.tsx';
import { hasFields, takesFiles } from '../../../shared/forms/schema.ts';
import { formatList } from '../../../shared/i18n/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Facts, ItemLayout, Obstacle, Section, type Onward } from '../item/layout.tsx';
import { DueMark, FollowUpMark, PriorityMark } from '../marks.tsx';
import { t } from '../messages.ts';
import { isMe } from '../words.ts';
import { DecisionBar } from './decision-bar.tsx';
import { factsOf } from './facts.ts';
import { Notices } from './notices.tsx';
import { obstacleTo } from './standing.ts';
import { TaskActions } from './task-actions.tsx';
import { useCompletion } from './use-completion.ts';
import { useWork } from './use-work.ts';

interface TaskViewProps {
  task: TaskDetail;
  /** Why it can no longer be read, if it cannot. `task` is then what was read last. */
  lost: string | undefined;
  onward: Onward;
}

export function TaskView({ task, lost, onward }: TaskViewProps): ReactNode {
  const work = useWork(task);
  const form = useRef<FormHandle>(null);
  const [readyAt, setReadyAt] = useState<number>();
  const isReady = !hasFields(work.seen.form) || readyAt === work.seen.count;
  const completion = useCompletion(task, work, form, onward);
  const obstacle = lost ?? obstacleTo(task);
  const isClosed = lost !== undefined || task.ending !== null;
  const [shown, schema] = task.ending ? [task, task.form] : [work.seen.task, work.seen.form];

  return (
    <ItemLayout
      item={task}
      isClosed={isClosed}
      actions={!isClosed && <TaskActions task={task} onward={onward} />}
      byline={<Byline task={task} />}
      footer={
        obstacle && !completion.isPending ? (
          <Obstacle reason={obstacle} onward={onward} />
        ) : (
          <DecisionBar isReady={isReady} work={work} completion={completion} />
        )
      }
    >
      {!isClosed && <Notices task={task} work={work} />}
      <Facts facts={task.isFormGenerated ? task.columns : factsOf(task)} />
      <Section title={task.name}>
        {task.description && (
          <Text size="sm" c="dimmed" mb="xs" style={{ whiteSpace: 'pre-line' }}>
            {task.description}
          </Text>
        )}
        {hasFields(schema) && (
          <FormView
            key={task.ending ? 'ended' : work.seen.count}
            ref={form}
            schema={schema}
            label={task.name}
            values={shown.variables}
            draft={task.ending ? undefined : work.seen.draft}
            readOnly={obstacle !== undefined}
            fieldErrors={isProblem(completion.error) ? completion.error.fields : undefined}
            onReady={() => setReadyAt(work.seen.count)}
            onChange={obstacle === undefined ? work.enter : undefined}
          />
        )}
        {!obstacle && takesFiles(schema) && (
          <Text size="xs" c="dimmed">
            {t('filesAreShared')}
          </Text>
        )}
        {!hasFields(schema) && !task.description && (
          <Text size="sm" c="dimmed">
            {t('nothingToEnter')}
          </Text>
        )}
      </Section>
    </ItemLayout>
  );
}

function holderOf({ assignee, groups }: TaskDetail): string {
  if (assignee) return isMe(assignee.username) ? t('heldByMe') : t('heldBy', { name: assignee.name });
  return groups.length > 0 ? t('offeredTo', { groups: formatList(groups) }) : t('unclaimed');
}

function Byline({ task }: { task: TaskDetail }): ReactNode {
  return (
    <>
      {task.startedBy && <span>{t('startedBy', { name: task.startedBy })}</span>}
      <RelativeTime time={task.ending?.at ?? task.createdAt} />
      {!task.ending && <span>{holderOf(task)}</span>}
      <PriorityMark priority={task.priority} />
      {task.dueAt && <DueMark time={task.dueAt} />}
      {task.followUpAt && <FollowUpMark time={task.followUpAt} />}
    </>
  );
}
