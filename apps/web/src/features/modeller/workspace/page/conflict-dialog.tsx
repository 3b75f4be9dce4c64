import { Button, Group, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useMemo, type ReactNode } from 'react';
import { formatRelativeTime } from '../../../../shared/i18n/format.ts';
import { useSession } from '../../../../shared/session/session.ts';
import { Dialog } from '../../../../shared/ui/dialog.tsx';
import { Refusal } from '../../../../shared/ui/refusal.tsx';
import { api } from '../api.ts';
import { useWorkspace } from '../context.ts';
import { Difference } from '../difference.tsx';
import { EXTENSIONS, stemOf } from '../files.ts';
import { t } from '../messages.ts';
import type { Conflict } from '../workspace.ts';

type Choice = 'mine' | 'theirs' | 'both';

export function ConflictDialog({ mine, theirs, close }: Conflict & { close: () => void }): ReactNode {
  const workspace = useWorkspace();
  const { name: who } = useSession();
  const choose = async (choice: Choice): Promise<void> => {
    if (choice === 'mine' && theirs) return workspace.keepMine(mine.id, theirs.revision);
    if (choice === 'theirs') {
      return workspace.takeTheirs(mine.id, ({ id, name, content }) =>
        api('createProjectVersion', { id: workspace.id, body: { name, givenUp: { id, name, content } } }),
      );
    }
    const name = theirs ? t('myCopy', { stem: stemOf(mine.name), who }) + EXTENSIONS[mine.kind] : mine.name;
    await workspace.takeTheirs(mine.id, async ({ content }) =>
      workspace.open((await workspace.create(name, content)).id),
    );
  };
  const { mutate, isPending, variables, error } = useMutation({ mutationFn: choose, onSuccess: close });
  const button = (choice: Choice, label: string): ReactNode => (
    <Button
      variant="default"
      disabled={isPending}
      loading={isPending && variables === choice}
      onClick={() => mutate(choice)}
    >
      {label}
    </Button>
  );
  const sides = useMemo(() => ({ before: theirs ? [theirs] : [], after: [mine] }), [theirs, mine]);
  return (
    <Dialog title={t('conflictTitle', { name: mine.name })} size={theirs ? 1180 : 'md'} onClose={close}>
      <Stack gap="sm">
        <Text size="sm">
          {theirs
            ? t('conflictHint', { who: theirs.updatedBy.name, when: formatRelativeTime(theirs.updatedAt) })
            : t('conflictDeletedHint')}
        </Text>
        {theirs && <Difference {...sides} beforeLabel={t('theirs')} afterLabel={t('mine')} isFramed />}
        <Refusal reason={error} />
        <Group justify="flex-end" gap="xs">
          <Button variant="subtle" color="gray" mr="auto" onClick={close}>
            {t('decideLater')}
          </Button>
          {theirs && button('both', t('keepBoth'))}
          {button('theirs', t(theirs ? 'takeTheirs' : 'letGo'))}
          {button('mine', t('keepMine'))}
        </Group>
      </Stack>
    </Dialog>
  );
}
