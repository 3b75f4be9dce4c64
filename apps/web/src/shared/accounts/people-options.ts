import { useDebouncedValue } from '@mantine/hooks';
import type { Page, Person } from '@millrace/api';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { messageOf } from '../api/problem.ts';
import { t } from './messages.ts';

export const labelOf = ({ name, username }: Person): string =>
  name === username ? name : t('named', { name, username });

interface PeopleOptions {
  /** Those who are chosen, and those whom the search found. */
  people: Person[];
  /** For a Select or a MultiSelect. */
  props: { data: { value: string; label: string }[]; nothingFoundMessage: string; placeholder: string };
}

/** Asks the server as someone types, since a namespace may have more people than a list can hold. */
export function usePeopleOptions(
  source: string,
  find: (text: string) => Promise<Page<Person>>,
  typed: string,
  chosen: Person[],
): PeopleOptions {
  const [text] = useDebouncedValue(typed.slice(0, 100), 150);
  const found = useQuery({
    queryKey: ['people', source, text],
    queryFn: () => find(text),
    placeholderData: keepPreviousData,
  });
  const people = [...new Map([...chosen, ...(found.data?.items ?? [])].map((one) => [one.username, one])).values()];
  const data = people.map((one) => ({ value: one.username, label: labelOf(one) }));
  const nothingFoundMessage = found.error ? messageOf(found.error) : t(found.isFetching ? 'searching' : 'nobodyFound');
  return { people, props: { data, nothingFoundMessage, placeholder: t('findPerson') } };
}
