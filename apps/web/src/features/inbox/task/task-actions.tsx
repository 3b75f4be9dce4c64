import { ActionIcon, Button, Menu } from '@mantine/core';
import type { TaskDetail } from '@millrace/api';
import { useMutation } from '@tanstack/react-query';
import { Ellipsis } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isProblem } from '../../../shared/api/problem.ts';
import { useCommands } from '../../../shared/keyboard/registry.ts';
import { toast } from '../../../shared/ui/toast.tsx';
import { api } from '../api.ts';
import { refreshAll } from '../cache.ts';
import type { Onward } from '../item/layout.tsx';
import { t } from '../messages.ts';
import { isMe } from '../words.ts';
import { HandOverDialog } from './hand-over-dialog.tsx';
import { ScheduleDialog } from './schedule-dialog.tsx';

const DIALOGS = [
  { name: 'reassign', keys: 'a' },
  { name: 'delegate', keys: 'D' },
  { name: 'schedule', keys: 's' },
] as const;

export function TaskActions({ task, onward }: { task: TaskDetail; onward: Onward }): ReactNode {
  const [dialog, setDialog] = useState<(typeof DIALOGS)[number]['name']>();
  const hold = useMutation({
    mutationFn: (action: 'claimTask' | 'releaseTask') => api(action, { id: task.key }),
    // Once the task has been read again, it says by itself who was quicker.
    onError: (error) => isProblem(error, 'TASK_CLAIMED', 'TASK_GONE') || toast.failed(error),
    onSettled: refreshAll,
  });
  const canClaim = task.can.claim && !isMe(task.assignee?.username);
  const holding = canClaim
    ? { label: t('claim'), keys: 'c', run: () => hold.mutate('claimTask') }
    : task.can.release && { label: releaseLabel(task), keys: 'r', run: () => hold.mutate('releaseTask') };
  const more = DIALOGS.filter(({ name }) => task.can[name]).map(({ name, keys }) => ({
    label: t(`action.${name}`),
    keys,
    run: () => setDialog(name),
  }));
  useCommands([...(holding ? [holding] : []), ...more].map((command) => ({ ...command, group: t('task') })));
  const close = (): void => setDialog(undefined);

  return (
    <>
      {holding && (
        <Button variant="default" size="xs" onClick={({ detail }) => detail < 2 && !hold.isPending && holding.run()}>
          {holding.label}
        </Button>
      )}
      {more.length > 0 && (
        <Menu position="bottom-end" withinPortal={false}>
          <Menu.Target>
            <ActionIcon variant="default" size={30} aria-label={t('moreActions')} title={t('moreActions')}>
              <Ellipsis size={16} aria-hidden />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            {more.map(({ label, run }) => (
              <Menu.Item key={label} onClick={run}>
                {label}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      )}
      {dialog === 'schedule' && <ScheduleDialog task={task} close={close} />}
      {dialog && dialog !== 'schedule' && <HandOverDialog task={task} action={dialog} onward={onward} close={close} />}
    </>
  );
}

function releaseLabel({ delegatedBy }: TaskDetail): string {
  if (!delegatedBy) return t('release');
  return t(isMe(delegatedBy.username) ? 'takeBack' : 'handBack');
}
