import { useQuery } from '@tanstack/react-query';
import { Link, useNavigate } from '@tanstack/react-router';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommands } from '../../../shared/keyboard/registry.ts';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { api } from '../api.ts';
import { t } from '../messages.ts';
import classes from './list.module.css';

export function RequestTypes(): ReactNode {
  const navigate = useNavigate();
  const query = useQuery({ queryKey: ['request-types'], queryFn: () => api('listRequestTypes') });
  useCommands(
    (query.data?.items ?? []).map(({ workflowType, name }) => ({
      label: t('startCommand', { name }),
      run: () => void navigate({ to: '/requests/new/$type', params: { type: workflowType } }),
    })),
  );
  return (
    <Loaded query={query} compact>
      {({ items }) =>
        items.length === 0 ? (
          <Empty title={t('noTypes')} hint={t('noTypesHint')} compact />
        ) : (
          <ul className={classes.types}>
            {items.map(({ workflowType, name, description }) => (
              <li key={workflowType}>
                <Link to="/requests/new/$type" params={{ type: workflowType }}>
                  <Plus size={16} aria-hidden />
                  <strong>{name}</strong>
                  {description && <span>{description}</span>}
                </Link>
              </li>
            ))}
          </ul>
        )
      }
    </Loaded>
  );
}
