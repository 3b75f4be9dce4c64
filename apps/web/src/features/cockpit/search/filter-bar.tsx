import { Button, CloseButton } from '@mantine/core';
import { Search } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { refresh } from '../../../shared/api/query-client.ts';
import { useShortcuts } from '../../../shared/keyboard/registry.ts';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { FilterInput } from './filter-input.tsx';
import { t } from './messages.ts';
import { FOUND } from './results/queries.ts';
import classes from './search.module.css';
import { useSelection } from './selection.ts';

export function FilterBar({ error }: { error: unknown }): ReactNode {
  const [{ filter }, select] = useSelection();
  const input = useRef<HTMLTextAreaElement>(null);
  useShortcuts([{ keys: '/', label: t('search'), group: t('title'), run: () => input.current?.focus() }]);
  // What is typed belongs to the filter that it was begun from, so a link or Back shows its own.
  const [draft, setDraft, forget] = useStoredDraft<{ over: string; text: string } | undefined>('filter', undefined);
  const text = draft?.over === filter ? draft.text : filter;
  const submit = (wanted: string): void => {
    forget();
    if (wanted.trim() === filter) void Promise.all([refresh(FOUND), refresh(['filter-outline', filter])]);
    else select({ filter: wanted });
  };
  return (
    <div className={classes.bar}>
      <FilterInput
        ref={input}
        flex={1}
        miw={0}
        value={text}
        error={error}
        leftSection={<Search size={14} aria-hidden />}
        rightSection={text && <CloseButton size="sm" aria-label={t('clearFilter')} onClick={() => submit('')} />}
        onChange={(typed) => setDraft({ over: filter, text: typed })}
        onSubmit={() => submit(text)}
      />
      <Button variant={text === filter ? 'default' : 'filled'} onClick={() => submit(text)}>
        {t('search')}
      </Button>
    </div>
  );
}
