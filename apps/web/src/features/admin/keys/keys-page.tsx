import { useDisclosure } from '@mantine/hooks';
import type { ApiKey } from '@millrace/api';
import { useQuery } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { roleName } from '../../../shared/session/session.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { Table, tableClasses as classes } from '../../../shared/ui/table.tsx';
import { AdminFrame } from '../admin-frame.tsx';
import { ADMIN, api } from '../api.ts';
import { ConfirmButton } from '../confirm-button.tsx';
import { t } from '../messages.ts';
import { NewKeyDialog } from './new-key-dialog.tsx';

function KeyRow({ apiKey: { id, name, role, createdAt } }: { apiKey: ApiKey }): ReactNode {
  const words = {
    question: t('revokeQuestion', { name }),
    effect: t('revokeEffect'),
    confirm: t('revokeKey'),
    done: t('keyRevoked', { name }),
  };
  return (
    <tr>
      <th scope="row">
        <div className={classes.name}>{name}</div>
        <div className={classes.quiet}>{t('keyId', { id })}</div>
      </th>
      <td data-label={t('role')}>
        {roleName(role)}
        <div className={classes.quiet}>{t(`key.${role}`)}</div>
      </td>
      <td className={classes.quiet} data-label={t('created')}>
        <RelativeTime time={createdAt} />
      </td>
      <td>
        <div className={classes.actions}>
          <ConfirmButton
            size="xs"
            aria-label={t('revokeNamed', { name })}
            words={words}
            run={() => api('revokeApiKey', { id })}
          >
            {t('revoke')}
          </ConfirmButton>
        </div>
      </td>
    </tr>
  );
}

export function KeysPage(): ReactNode {
  const keys = useQuery({ queryKey: [ADMIN, 'keys'], queryFn: () => api('listApiKeys') });
  const [isAdding, { open, close }] = useDisclosure(false);
  const columns = [
    { title: t('keyName'), width: '28%' },
    { title: t('role') },
    { title: t('created'), width: '9rem' },
    { width: '7rem' },
  ];
  return (
    <AdminFrame tab="keys" add={{ label: t('addKey'), run: open }}>
      <Loaded query={keys}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={KeyRound} title={t('noKeys')} hint={t('noKeysHint')} />
          ) : (
            <>
              <div className={classes.bar}>{t('keysIntro')}</div>
              <Table label={t('keys')} columns={columns}>
                {items.map((apiKey) => (
                  <KeyRow key={apiKey.id} apiKey={apiKey} />
                ))}
              </Table>
            </>
          )
        }
      </Loaded>
      <NewKeyDialog isOpen={isAdding} onClose={close} />
    </AdminFrame>
  );
}
