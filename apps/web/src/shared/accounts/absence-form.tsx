import { Alert, Button, Group, Select, SimpleGrid, TextInput } from '@mantine/core';
import type { Absence, BodyOf, Page, Person, User } from '@millrace/api';
import { useMutation } from '@tanstack/react-query';
import { CalendarClock } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { defineApi } from '../api/client.ts';
import { formatDate } from '../i18n/format.ts';
import { useSession } from '../session/session.ts';
import { useStoredDraft } from '../stored-draft.ts';
import { Refusal } from '../ui/refusal.tsx';
import { useNow } from '../ui/relative-time.tsx';
import { toast } from '../ui/toast.tsx';
import { ActionForm } from './action-form.tsx';
import { dayOf, endOf, lastMomentBefore, startOf } from './days.ts';
import { t } from './messages.ts';
import { labelOf, usePeopleOptions } from './people-options.ts';

const api = defineApi({ searchSubstitutes: 'GET /substitutes' });

const LAST_DAY = '2999-12-31';

interface Plan {
  first: string;
  last: string;
  substitute: Person | null;
}

const planOf = (absence: Absence | null, now: number): Plan =>
  absence
    ? { first: dayOf(absence.from), last: dayOf(lastMomentBefore(absence.until)), substitute: absence.substitute }
    : { first: dayOf(now), last: '', substitute: null };

interface SubstituteProps {
  absent: string;
  value: Person | null;
  onChange: (person: Person | null) => void;
}

function SubstituteSelect({ absent, value, onChange }: SubstituteProps): ReactNode {
  const { username, name } = useSession();
  const [typed, setTyped] = useState('');
  // The server leaves out whoever asks, but an administrator may stand in for someone else.
  const find = async (text: string): Promise<Page<Person>> => {
    const { items, next } = await api('searchSubstitutes', { query: { text } });
    return { items: [...items, { username, name }].filter((one) => one.username !== absent), next };
  };
  const search = value && typed === labelOf(value) ? '' : typed;
  const { people, props } = usePeopleOptions(`substitutes of ${absent}`, find, search, value ? [value] : []);
  return (
    <Select
      {...props}
      label={t('substitute')}
      description={t('substituteHint')}
      required
      withAsterisk={false}
      searchable
      allowDeselect={false}
      onSearchChange={setTyped}
      value={value?.username ?? null}
      onChange={(chosen) => onChange(people.find((one) => one.username === chosen) ?? null)}
    />
  );
}

interface AbsenceFormProps {
  user: User;
  save: (absence: BodyOf<'setOwnAbsence'>) => Promise<User>;
  end: () => Promise<User>;
  onChanged: (user: User) => void;
}

export function AbsenceForm({ user: { username, absence }, save, end, onChanged }: AbsenceFormProps): ReactNode {
  const now = useNow();
  const [plan, setPlan, forget] = useStoredDraft(`absence:${username}`, planOf(absence, now));
  const finish = (user: User): void => {
    onChanged(user);
    forget();
    toast.done(t(user.absence ? 'absenceSaved' : 'absenceEnded'));
  };
  const saving = useMutation({
    mutationFn: () =>
      save({ from: startOf(plan.first), until: endOf(plan.last), substitute: plan.substitute?.username ?? '' }),
    onSuccess: finish,
  });
  const ending = useMutation({ mutationFn: end, onSuccess: finish });
  const isNow = absence !== null && Date.parse(absence.from) <= now;
  const day = { type: 'date', required: true, withAsterisk: false, max: LAST_DAY };
  return (
    <ActionForm action={saving}>
      {absence && (
        <Alert
          role="note"
          color={absence.isCovered ? 'blue' : 'red'}
          p="xs"
          icon={<CalendarClock size={16} aria-hidden />}
        >
          {t('absence', {
            isNow,
            isCovered: absence.isCovered,
            from: formatDate(absence.from),
            until: formatDate(lastMomentBefore(absence.until)),
            name: absence.substitute.name,
          })}
        </Alert>
      )}
      <SimpleGrid cols={2} spacing="sm">
        <TextInput
          {...day}
          label={t('firstDay')}
          value={plan.first}
          onChange={({ currentTarget }) => setPlan({ ...plan, first: currentTarget.value })}
        />
        <TextInput
          {...day}
          label={t('lastDay')}
          min={plan.first}
          value={plan.last}
          onChange={({ currentTarget }) => setPlan({ ...plan, last: currentTarget.value })}
        />
      </SimpleGrid>
      <SubstituteSelect
        absent={username}
        value={plan.substitute}
        onChange={(substitute) => setPlan({ ...plan, substitute })}
      />
      <Refusal reason={saving.error ?? ending.error} />
      <Group gap="xs">
        <Button type="submit" variant="default">
          {t('saveAbsence')}
        </Button>
        {absence && (
          <Button variant="default" onClick={() => ending.mutate()}>
            {t('endAbsence', { isNow })}
          </Button>
        )}
      </Group>
    </ActionForm>
  );
}
