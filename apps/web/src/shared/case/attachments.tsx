import { ActionIcon, Anchor, Button, Group, Modal, Stack, Text } from '@mantine/core';
import type { Attachment } from '@millrace/api';
import { useMutation } from '@tanstack/react-query';
import { File as FileIcon, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatBytes } from '../i18n/format.ts';
import { Refusal } from '../ui/refusal.tsx';
import { RelativeTime } from '../ui/relative-time.tsx';
import { Loaded } from '../ui/states.tsx';
import { api, refreshPart, usePart } from './api.ts';
import classes from './case.module.css';
import { t } from './messages.ts';
import { nameOf } from './sentences.ts';
import { SharedBadge, type ContributionsProps } from './sharing.tsx';
import { Uploader } from './uploader.tsx';

function Removal({ itemKey, attachment: { id, name } }: { itemKey: string; attachment: Attachment }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const remove = useMutation({
    mutationFn: () => api('removeAttachment', { id: itemKey, body: { id } }),
    onSuccess: () => refreshPart(itemKey, 'attachments'),
  });
  return (
    <>
      <ActionIcon variant="subtle" color="gray" aria-label={t('remove', { name })} onClick={() => setAsking(true)}>
        <Trash2 size={14} aria-hidden />
      </ActionIcon>
      <Modal opened={isAsking} onClose={() => setAsking(false)} title={t('removeTitle', { name })}>
        <Stack gap="sm">
          <Text size="sm">{t('removeHint')}</Text>
          <Refusal reason={remove.error} />
          <Group justify="end" gap={8}>
            <Button variant="default" data-autofocus onClick={() => setAsking(false)}>
              {t('keep')}
            </Button>
            <Button color="red" loading={remove.isPending} onClick={() => remove.mutate()}>
              {t('removeConfirm')}
            </Button>
          </Group>
        </Stack>
      </Modal>
    </>
  );
}

function Row({
  attachment,
  itemKey,
  alwaysShared,
  readOnly,
}: ContributionsProps & { attachment: Attachment }): ReactNode {
  const { id, name, bytes, by, at, shared, canRemove } = attachment;
  return (
    <li className={classes.attachment}>
      <FileIcon size={16} aria-hidden />
      <div>
        <Anchor href={api.url('downloadAttachment', { id: itemKey, query: { id } })} download={name} size="sm" fw={500}>
          <bdi>{name}</bdi>
        </Anchor>
        <div className={classes.facts}>
          <span>{formatBytes(bytes)}</span>
          <span>{nameOf(by)}</span>
          <RelativeTime time={at} />
        </div>
      </div>
      {shared && !alwaysShared && <SharedBadge />}
      {canRemove && !readOnly && <Removal itemKey={itemKey} attachment={attachment} />}
    </li>
  );
}

export function Attachments(props: ContributionsProps): ReactNode {
  const { itemKey, alwaysShared, readOnly } = props;
  const query = usePart(itemKey, 'attachments', () => api('listAttachments', { id: itemKey }));
  const list = ({ items }: { items: Attachment[] }): ReactNode =>
    items.length > 0 ? (
      <ul className={classes.list} aria-label={t('attachments')}>
        {items.map((attachment) => (
          <Row key={attachment.id} attachment={attachment} {...props} />
        ))}
      </ul>
    ) : (
      readOnly && (
        <Text size="sm" c="dimmed">
          {t('noAttachments')}
        </Text>
      )
    );
  return (
    <Stack gap="sm">
      <Loaded query={query} compact>
        {list}
      </Loaded>
      {!readOnly && <Uploader key={itemKey} itemKey={itemKey} alwaysShared={alwaysShared} />}
    </Stack>
  );
}
