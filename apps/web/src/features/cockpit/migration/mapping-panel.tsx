import { Badge, Button, Group, NativeSelect, Text, VisuallyHidden } from '@mantine/core';
import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatList } from '../../../shared/i18n/format.ts';
import { Section } from '../../../shared/ui/section.tsx';
import type { Editor } from './editor.ts';
import type { Change } from './mapping.ts';
import { t } from './messages.ts';
import classes from './migration.module.css';

function Selected({ editor, change }: { editor: Editor; change: Change }): ReactNode {
  const { newer, oldName, newName, fits, mapTo, select } = editor;
  const candidates = newer.elements.filter(fits).map(({ id }) => ({ id, name: newName(id) }));
  const uses = new Map<string, number>();
  for (const { name } of candidates) uses.set(name, (uses.get(name) ?? 0) + 1);
  const options = candidates.map(({ id, name }) => ({
    value: id,
    label: uses.get(name) === 1 ? name : t('namedTwice', { name, id }),
  }));
  return (
    <div className={classes.selected}>
      <NativeSelect
        size="xs"
        label={t('goesTo', { name: oldName(change.old) })}
        data={[{ value: '', label: t('noCounterpart') }, ...options]}
        value={change.other ?? ''}
        onChange={({ currentTarget }) => mapTo(currentTarget.value || null)}
      />
      <Group gap={6}>
        <Button variant="default" size="compact-xs" onClick={() => select(undefined)}>
          {t('done')}
        </Button>
        {change.isEdited && (
          <Button variant="subtle" size="compact-xs" onClick={() => mapTo(undefined)}>
            {t('useProposal')}
          </Button>
        )}
      </Group>
    </div>
  );
}

export function MappingPanel({ editor }: { editor: Editor }): ReactNode {
  const { plan, newer, changes, selected, oldName, newName, select, dropEdits } = editor;
  const counterpartOf = (old: string, id: string | null): string => {
    if (id === null) return t('noCounterpart');
    return newName(id) === oldName(old) ? t('namedTwice', { name: newName(id), id }) : newName(id);
  };
  const undo = changes.some(({ isEdited }) => isEdited) && (
    <Button variant="subtle" size="compact-xs" onClick={dropEdits}>
      {t('dropEdits')}
    </Button>
  );
  return (
    <div className={classes.panel}>
      <Section title={t('mapping')} actions={undo}>
        {selected && <Selected editor={editor} change={selected} />}
        <ul className={classes.changes} hidden={changes.length === 0}>
          {changes.map(({ old, other, isEdited }) => (
            <li key={old}>
              <button type="button" aria-pressed={old === selected?.old} onClick={() => select(old)}>
                <span>{oldName(old)}</span>
                <span className={classes.counterpart} data-none={other === null || undefined}>
                  <ArrowRight size={12} aria-hidden />
                  <VisuallyHidden> {t('becomes')} </VisuallyHidden>
                  {counterpartOf(old, other)}
                  {isEdited && (
                    <Badge component="span" color="gray">
                      {t('edited')}
                    </Badge>
                  )}
                </span>
              </button>
            </li>
          ))}
        </ul>
        <Text size="xs" c="dimmed">
          {t(changes.length === 0 ? 'allSame' : 'restSame')}{' '}
          {plan.added.length > 0 && t('added', { version: newer.version, names: formatList(plan.added.map(newName)) })}
        </Text>
      </Section>
    </div>
  );
}
