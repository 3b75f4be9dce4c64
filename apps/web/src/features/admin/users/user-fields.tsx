import { ActionIcon, Checkbox, Stack, TagsInput, TextInput } from '@mantine/core';
import type { Role } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import { ArrowLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { roleName } from '../../../shared/session/session.ts';
import { useGroups } from '../api.ts';
import { t } from '../messages.ts';
import { faultOfGroup } from '../names.ts';
import { ALL_ROLES } from '../roles.ts';

export interface Details {
  name: string;
  email: string;
  roles: Role[];
  groups: string[];
}

export const isComplete = ({ roles, groups }: Details): boolean => roles.length > 0 && !groups.some(faultOfGroup);

export const BackToUsers = (): ReactNode => (
  <ActionIcon
    component={Link}
    to="/admin/users"
    activeOptions={{ exact: true }}
    variant="subtle"
    color="gray"
    aria-label={t('backToUsers')}
  >
    <ArrowLeft size={16} aria-hidden />
  </ActionIcon>
);

export function UserFields({
  value,
  onChange,
}: {
  value: Details;
  onChange: (part: Partial<Details>) => void;
}): ReactNode {
  const known = useGroups().data?.items.map(({ name }) => name);
  return (
    <>
      <TextInput
        label={t('name')}
        required
        withAsterisk={false}
        maxLength={100}
        autoComplete="off"
        value={value.name}
        onChange={({ currentTarget }) => onChange({ name: currentTarget.value })}
      />
      <TextInput
        label={t('email')}
        description={t('emailHint')}
        type="email"
        maxLength={254}
        autoComplete="off"
        value={value.email}
        onChange={({ currentTarget }) => onChange({ email: currentTarget.value })}
      />
      <TagsInput
        label={t('groups')}
        description={t('groupsHint')}
        data={known}
        limit={50}
        autoCapitalize="none"
        error={value.groups.map(faultOfGroup).find(Boolean)}
        value={value.groups}
        onChange={(groups) => onChange({ groups: groups.map((group) => group.toLowerCase()) })}
      />
      <Checkbox.Group
        label={t('roles')}
        error={value.roles.length === 0 && t('needsRole')}
        value={value.roles}
        onChange={(roles) => onChange({ roles })}
      >
        <Stack gap={8} my={6}>
          {ALL_ROLES.map((role) => (
            <Checkbox
              key={role}
              value={role}
              label={roleName(role)}
              description={t(`person.${role}`)}
              styles={{ description: { marginTop: 0 } }}
            />
          ))}
        </Stack>
      </Checkbox.Group>
    </>
  );
}
