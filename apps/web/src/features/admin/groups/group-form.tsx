import { Button, Group, MultiSelect, TextInput } from '@mantine/core';
import type { Group as UserGroup, Page, Person, User } from '@millrace/api';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { ActionForm, usePeopleOptions } from '../../../shared/accounts/index.ts';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { Loaded } from '../../../shared/ui/states.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { ADMIN, api, refreshAll, useGroups } from '../api.ts';
import { t } from '../messages.ts';
import { faultOfGroup } from '../names.ts';

const MOST_SHOWN = 200;

/** Members are kept as a change, so that saving does not undo what another administrator did meanwhile. */
interface Draft {
  name: string;
  description?: string;
  add: Person[];
  remove: string[];
}

const usernamesOf = (people: Person[]): string[] => people.map(({ username }) => username);
const findUsers = (text: string): Promise<Page<Person>> => api('listUsers', { query: { text, limit: 20 } });

interface GroupFormProps {
  /** Absent for a new one. */
  group?: UserGroup;
  onClose: () => void;
}

function Fields({ group, onClose, members }: GroupFormProps & { members?: Page<User> }): ReactNode {
  const blank: Draft = { name: group?.name ?? '', add: [], remove: [] };
  const [draft, setDraft, forget] = useStoredDraft(`group:${blank.name}`, blank);
  const [typed, setTyped] = useState('');
  // Whoever is in `operators` by their role alone cannot be taken out of it here.
  const before = members?.items.filter(({ groups }) => groups.includes(blank.name)) ?? [];
  const chosen = [...before.filter(({ username }) => !draft.remove.includes(username)), ...draft.add];
  const { people, props } = usePeopleOptions('users', findUsers, typed, chosen);
  const choose = (usernames: string[]): void => {
    const add = people.filter(
      ({ username }) => usernames.includes(username) && !usernamesOf(before).includes(username),
    );
    const remove = usernamesOf(before).filter((username) => !usernames.includes(username));
    setDraft({ ...draft, add: add.map(({ username, name }) => ({ username, name })), remove });
  };
  const close = (): void => {
    onClose();
    forget();
  };
  const saving = useMutation({
    mutationFn: () => api('saveGroup', { body: { ...draft, add: usernamesOf(draft.add) } }),
    onSuccess: ({ name }) => {
      close();
      toast.done(t('groupSaved', { name }));
      void refreshAll();
    },
  });
  const isTaken = useGroups().data?.items.some(({ name }) => !group && name === draft.name.trim().toLowerCase());
  const fault = isTaken ? t('groupExists') : faultOfGroup(draft.name);
  return (
    <ActionForm action={saving}>
      {!group && (
        <TextInput
          label={t('name')}
          description={t('groupNameHint')}
          required
          withAsterisk={false}
          maxLength={100}
          data-autofocus
          autoCapitalize="none"
          error={fault}
          value={draft.name}
          onChange={({ currentTarget }) => setDraft({ ...draft, name: currentTarget.value })}
        />
      )}
      <TextInput
        label={t('description')}
        maxLength={200}
        value={draft.description ?? group?.description ?? ''}
        onChange={({ currentTarget }) => setDraft({ ...draft, description: currentTarget.value })}
      />
      <MultiSelect
        {...props}
        label={t('members')}
        description={members?.next && t('someMembers', { count: MOST_SHOWN })}
        searchable
        hidePickedOptions
        comboboxProps={{ withinPortal: false }}
        onSearchChange={setTyped}
        value={[...new Set(usernamesOf(chosen))]}
        onChange={choose}
      />
      <Refusal reason={saving.error} />
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={close}>
          {t('cancel')}
        </Button>
        <Button type="submit" disabled={fault !== undefined}>
          {t('save')}
        </Button>
      </Group>
    </ActionForm>
  );
}

export function GroupForm(props: GroupFormProps): ReactNode {
  const group = props.group?.name;
  const members = useQuery({
    queryKey: [ADMIN, 'members', group],
    queryFn: () => api('listUsers', { query: { group, limit: MOST_SHOWN } }),
    enabled: group !== undefined,
  });
  if (group === undefined) return <Fields {...props} />;
  return (
    <Loaded query={members} compact>
      {(data) => <Fields {...props} members={data} />}
    </Loaded>
  );
}
