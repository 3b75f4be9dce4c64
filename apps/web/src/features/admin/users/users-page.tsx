import { Button, Group, NativeSelect, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { User } from '@millrace/api';
import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import { Search, SearchX } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { useShortcuts } from '../../../shared/keyboard/registry.ts';
import { roleName } from '../../../shared/session/session.ts';
import { Initials } from '../../../shared/ui/initials.tsx';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { Table, tableClasses as classes } from '../../../shared/ui/table.tsx';
import { AdminFrame } from '../admin-frame.tsx';
import { ADMIN, api, useGroups } from '../api.ts';
import type { UserFilter } from '../index.ts';
import { t } from '../messages.ts';
import { ALL_ROLES } from '../roles.ts';
import { Badges } from './badges.tsx';

function Filters({ filter }: { filter: UserFilter }): ReactNode {
  const navigate = useNavigate();
  const groups = useGroups().data?.items.map(({ name }) => name) ?? [];
  const search = useRef<HTMLInputElement>(null);
  useShortcuts([{ keys: '/', label: t('searchUsers'), group: t('title'), run: () => search.current?.focus() }]);
  // The address follows the typing a moment later, so it may fill the field only while nobody is typing there.
  useEffect(() => {
    if (search.current && search.current !== document.activeElement) search.current.value = filter.q ?? '';
  }, [filter.q]);
  const change = (part: UserFilter): void =>
    void navigate({ to: '/admin/users', search: { ...filter, ...part }, replace: 'q' in part });
  return (
    <search className={classes.bar}>
      <TextInput
        ref={search}
        type="search"
        size="xs"
        flex="1 1 100%"
        maw={{ sm: 280 }}
        maxLength={100}
        aria-label={t('searchUsers')}
        placeholder={t('searchUsers')}
        leftSection={<Search size={14} aria-hidden />}
        onChange={({ currentTarget }) => change({ q: currentTarget.value || undefined })}
      />
      <NativeSelect
        size="xs"
        className={classes.filter}
        aria-label={t('role')}
        data={[{ value: '', label: t('anyRole') }, ...ALL_ROLES.map((value) => ({ value, label: roleName(value) }))]}
        value={filter.role ?? ''}
        onChange={({ currentTarget }) => change({ role: ALL_ROLES.find((role) => role === currentTarget.value) })}
      />
      <NativeSelect
        size="xs"
        className={classes.filter}
        aria-label={t('group')}
        data={[{ value: '', label: t('anyGroup') }, ...new Set([...groups, ...(filter.group ? [filter.group] : [])])]}
        value={filter.group ?? ''}
        onChange={({ currentTarget }) => change({ group: currentTarget.value || undefined })}
      />
    </search>
  );
}

function UserRow({ user }: { user: User }): ReactNode {
  const { username, name, email, signedInAt } = user;
  return (
    <tr>
      <th scope="row">
        <Group gap={10} wrap="nowrap">
          <Initials name={name} size={28} />
          <div>
            <Group gap="2px 8px">
              <Link className={classes.rowLink} to="/admin/users/$username" params={{ username }}>
                {name}
              </Link>
              <Badges user={user} />
            </Group>
            <div className={classes.quiet}>{email && email !== username ? `${username} · ${email}` : username}</div>
          </div>
        </Group>
      </th>
      <td data-label={t('roles')}>{user.roles.map(roleName).join(', ')}</td>
      <td data-label={t('groups')}>{user.groups.join(', ') || null}</td>
      <td className={classes.wideOnly}>{signedInAt ? <RelativeTime time={signedInAt} /> : t('never')}</td>
    </tr>
  );
}

export function UsersPage(): ReactNode {
  const navigate = useNavigate();
  const filter = useSearch({ from: '/admin/users' });
  const [text] = useDebouncedValue(filter.q, 150);
  const query = { text, role: filter.role, group: filter.group };
  const users = useInfiniteQuery({
    queryKey: [ADMIN, 'users', query],
    queryFn: ({ pageParam: cursor }) => api('listUsers', { query: { ...query, cursor } }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    placeholderData: keepPreviousData,
  });
  const columns = [
    { title: t('user'), width: '38%' },
    { title: t('roles') },
    { title: t('groups') },
    { title: t('lastSignIn'), width: '9rem' },
  ];
  const clear = (
    <Button component={Link} to="/admin/users" variant="default" size="xs">
      {t('clearFilters')}
    </Button>
  );
  return (
    <AdminFrame tab="users" add={{ label: t('addUser'), run: () => void navigate({ to: '/admin/new-user' }) }}>
      <Filters filter={filter} />
      <Loaded query={users}>
        {({ pages }) =>
          pages[0]?.items.length ? (
            <Table label={t('users')} columns={columns}>
              {pages.flatMap(({ items }) => items.map((user) => <UserRow key={user.username} user={user} />))}
            </Table>
          ) : (
            <Empty icon={SearchX} title={t('noUsers')} hint={t('noUsersHint')} action={clear} />
          )
        }
      </Loaded>
      {users.hasNextPage && (
        <Group justify="center" p="sm" flex="none">
          <Refusal reason={users.isFetchNextPageError && users.error} />
          <Button variant="default" size="xs" onClick={() => void users.fetchNextPage({ cancelRefetch: false })}>
            {t('showMore')}
          </Button>
        </Group>
      )}
    </AdminFrame>
  );
}
