import { TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { Search } from 'lucide-react';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { useCommands } from '../../../shared/keyboard/registry.ts';
import { t } from '../messages.ts';
import { usePlace } from '../place.ts';
import { MAX_SEARCH_LENGTH } from '../selection.ts';

const PAUSE_MS = 250;

export function SearchBox(): ReactNode {
  const { selection, select } = usePlace();
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState(selection.text ?? '');
  const sent = useRef(selection.text);
  const search = useDebouncedCallback((text: string) => {
    sent.current = text.trim() || undefined;
    select({ ...selection, text: sent.current }, { replace: true });
  }, PAUSE_MS);

  // Follow Back and saved filters, but not our own search, which the typing may be ahead of.
  useEffect(() => {
    if (selection.text === sent.current) return;
    search.cancel();
    sent.current = selection.text;
    setTyped(selection.text ?? '');
  }, [selection.text, search]);
  useCommands([{ group: t('title'), keys: '/', label: t('search'), run: () => input.current?.select() }]);

  const leaveOnEnter = (event: KeyboardEvent<HTMLInputElement>): void => {
    if ((event.key !== 'Enter' && event.key !== 'Escape') || event.nativeEvent.isComposing) return;
    event.preventDefault();
    event.currentTarget.blur();
  };
  return (
    <TextInput
      ref={input}
      type="search"
      size="xs"
      flex={1}
      aria-label={t('search')}
      placeholder={t('searchPlaceholder')}
      leftSection={<Search size={14} aria-hidden />}
      maxLength={MAX_SEARCH_LENGTH}
      value={typed}
      onChange={({ currentTarget: { value } }) => {
        setTyped(value);
        search(value);
      }}
      onKeyDown={leaveOnEnter}
      onBlur={() => search.flush()}
    />
  );
}
