import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { Table, tableClasses } from '../../../shared/ui/table.tsx';
import { COCKPIT } from '../frame/query-key.ts';
import { api } from './api.ts';
import { t } from './messages.ts';

export function ProcessList(): ReactNode {
  const query = useQuery({ queryKey: [COCKPIT, 'migration-processes'], queryFn: () => api('getOverview', {}) });
  return (
    <Loaded query={query}>
      {({ processes }) => {
        const listed = processes.filter(({ latestVersion, figures }) => latestVersion > 1 && figures.running.count > 0);
        if (listed.length === 0)
          return <Empty icon={GitCompareArrows} title={t('noProcess')} hint={t('noProcessHint')} />;
        return (
          <>
            <div className={tableClasses.bar}>{t('chooseHint')}</div>
            <Table label={t('title')} columns={[{ title: t('process') }, { title: t('instancesColumn') }]}>
              {listed.map(({ id, name, figures }) => (
                <tr key={id}>
                  <th scope="row">
                    <Link to="/cockpit/migrate" search={{ process: id }} className={tableClasses.rowLink}>
                      {name ?? id}
                    </Link>
                  </th>
                  <td>{t('running', { count: figures.running.count })}</td>
                </tr>
              ))}
            </Table>
          </>
        );
      }}
    </Loaded>
  );
}
