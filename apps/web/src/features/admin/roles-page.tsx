import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { roleName } from '../../shared/session/session.ts';
import { Table, tableClasses as classes } from '../../shared/ui/table.tsx';
import { AdminFrame } from './admin-frame.tsx';
import { t } from './messages.ts';
import { ALL_ROLES } from './roles.ts';

export function RolesPage(): ReactNode {
  const columns = [
    { title: t('role'), width: '10rem' },
    { title: t('asPerson') },
    { title: t('asKey') },
    { width: '8rem' },
  ];
  return (
    <AdminFrame tab="roles">
      <div className={classes.bar}>{t('rolesHint')}</div>
      <Table label={t('roles')} columns={columns}>
        {ALL_ROLES.map((role) => (
          <tr key={role}>
            <th scope="row">
              <span className={classes.name}>{roleName(role)}</span>
            </th>
            <td data-label={t('asPerson')}>{t(`person.${role}`)}</td>
            <td data-label={t('asKey')}>{t(`key.${role}`)}</td>
            <td>
              <Link
                className={classes.link}
                to="/admin/users"
                search={{ role }}
                aria-label={t('whoHasRole', { role: roleName(role) })}
              >
                {t('whoHasIt')}
              </Link>
            </td>
          </tr>
        ))}
      </Table>
    </AdminFrame>
  );
}
