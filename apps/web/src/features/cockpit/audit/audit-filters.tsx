import { Button, Group, NativeSelect, TextInput } from '@mantine/core';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { Search, X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { useShortcuts } from '../../../shared/keyboard/registry.ts';
import { tableClasses } from '../../../shared/ui/table.tsx';
import classes from './audit.module.css';
import { KINDS, t } from './messages.ts';

export function AuditFilters(): ReactNode {
  const navigate = useNavigate();
  const filter = useSearch({ from: '/cockpit/audit' });
  const search = useRef<HTMLInputElement>(null);
  useShortcuts([{ keys: '/', label: t('search'), group: t('title'), run: () => search.current?.focus() }]);
  // The address follows the typing a moment later, so it may fill the field only while nobody is typing there.
  useEffect(() => {
    if (search.current && search.current !== document.activeElement) search.current.value = filter.text ?? '';
  }, [filter.text]);
  const change = (name: keyof typeof filter, value: string): void =>
    void navigate({
      to: '/cockpit/audit',
      search: { ...filter, [name]: value || undefined },
      replace: name === 'text',
    });
  const chip = (name: 'by' | 'subject', label: string): ReactNode => (
    <Button
      size="compact-xs"
      variant="default"
      className={classes.chip}
      aria-label={t('remove', { filter: label })}
      rightSection={<X size={12} aria-hidden />}
      onClick={() => change(name, '')}
    >
      {label}
    </Button>
  );
  return (
    <search className={tableClasses.bar}>
      <TextInput
        ref={search}
        type="search"
        size="xs"
        flex="1 1 100%"
        maw={{ sm: 280 }}
        maxLength={255}
        aria-label={t('search')}
        placeholder={t('search')}
        leftSection={<Search size={14} aria-hidden />}
        onChange={({ currentTarget }) => change('text', currentTarget.value)}
      />
      <NativeSelect
        size="xs"
        aria-label={t('what')}
        data={[{ value: '', label: t('anyAction') }, ...KINDS.map((value) => ({ value, label: t(`kind.${value}`) }))]}
        value={filter.action ?? ''}
        onChange={({ currentTarget }) => change('action', currentTarget.value)}
      />
      <Group gap={8}>
        {(['from', 'until'] as const).map((name) => (
          <TextInput
            key={name}
            type="date"
            size="xs"
            className={classes.day}
            label={t(name)}
            max="9998-12-31"
            value={filter[name] ?? ''}
            onChange={({ currentTarget }) => change(name, currentTarget.value)}
          />
        ))}
      </Group>
      {filter.by && chip('by', t('onlyBy', { who: filter.by }))}
      {filter.subject && chip('subject', t('onlyAbout', { subject: filter.subject }))}
    </search>
  );
}
