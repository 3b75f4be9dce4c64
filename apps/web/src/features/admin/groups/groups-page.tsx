import { Button, Modal } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { Group } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { Loaded } from '../../../shared/ui/states.tsx';
import { Table, tableClasses as classes } from '../../../shared/ui/table.tsx';
import { AdminFrame } from '../admin-frame.tsx';
import { api, useGroups } from '../api.ts';
import { ConfirmButton } from '../confirm-button.tsx';
import { t } from '../messages.ts';
import { GroupForm } from './group-form.tsx';

const BUILT_IN = 'operators';

function GroupRow({ group }: { group: Group }): ReactNode {
  const { name, description, members: count } = group;
  const [isEditing, { open, close }] = useDisclosure(false);
  const words = {
    question: t('deleteQuestion', { name }),
    effect: t('deleteEffect', { count }),
    confirm: t('deleteGroup'),
    done: t('groupDeleted', { name }),
  };
  return (
    <tr>
      <th scope="row">
        <span className={classes.name}>{name}</span>
      </th>
      <td className={classes.quiet}>{description || (name === BUILT_IN ? t('operatorsAbout') : null)}</td>
      <td>
        <Link className={classes.link} to="/admin/users" search={{ group: name }}>
          {t('memberCount', { count })}
        </Link>
      </td>
      <td>
        <div className={classes.actions}>
          {name !== BUILT_IN && (
            <ConfirmButton
              size="xs"
              aria-label={t('deleteNamed', { name })}
              words={words}
              run={() => api('deleteGroup', { id: name })}
            >
              {t('delete')}
            </ConfirmButton>
          )}
          <Button variant="default" size="xs" aria-label={t('editGroup', { name })} onClick={open}>
            {t('edit')}
          </Button>
        </div>
        <Modal opened={isEditing} onClose={close} title={t('editGroup', { name })}>
          <GroupForm group={group} onClose={close} />
        </Modal>
      </td>
    </tr>
  );
}

export function GroupsPage(): ReactNode {
  const groups = useGroups();
  const [isAdding, { open, close }] = useDisclosure(false);
  const columns = [
    { title: t('group'), width: '22%' },
    { title: t('description') },
    { title: t('members'), width: '8rem' },
    { width: '11rem' },
  ];
  return (
    <AdminFrame tab="groups" add={{ label: t('addGroup'), run: open }}>
      <div className={classes.bar}>{t('groupsIntro')}</div>
      <Loaded query={groups}>
        {({ items }) => (
          <Table label={t('groups')} columns={columns}>
            {items.map((group) => (
              <GroupRow key={group.name} group={group} />
            ))}
          </Table>
        )}
      </Loaded>
      <Modal opened={isAdding} onClose={close} title={t('addGroup')}>
        <GroupForm onClose={close} />
      </Modal>
    </AdminFrame>
  );
}
