import { Autocomplete, SimpleGrid, TagsInput, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { formatList } from '../../../../shared/i18n/format.ts';
import { t } from '../messages.ts';
import { useMover, useShownRun } from '../run-context.ts';
import type { Misfit, OfferOf } from '../snapshot.ts';
import { FilledForm } from './filled-form.tsx';
import { audienceOf, peopleIn, someoneFor } from './people.ts';

export function TaskForm({ task }: { task: OfferOf<'task'> }): ReactNode {
  const { request } = useShownRun();
  const [typedName, setName] = useState<string>();
  const [groups, setGroups] = useState(task.groups.slice(0, 1));
  const usual = someoneFor(task);
  const by = typedName?.trim() || usual;
  const reword = ({ code = '' }: Misfit): string | undefined => {
    if (code === 'FOUR_EYES') return t('refusedFourEyes', { name: by });
    const isStranger = ['TASK_NOT_FOUND', 'TASK_CLAIMED', 'FORBIDDEN'].includes(code);
    return isStranger ? t('refusedStranger', { name: by, people: formatList(audienceOf(task), 'or') }) : undefined;
  };
  const { move, refusal } = useMover({ reword });
  const person = { by, ...(groups.length > 0 && { groups }) };
  return (
    <>
      {task.title && (
        <Text size="sm" fw={500} mb="xs">
          {task.title}
        </Text>
      )}
      {task.form.isGenerated && (
        <Text size="xs" c="dimmed" mb="xs">
          {t('generatedForm')}
        </Text>
      )}
      <FilledForm
        draftKey={`${task.key} ${task.elementId}`}
        label={task.name}
        schema={task.form.schema}
        shown={task.form.shown}
        stored={task.sees}
        action={t('completeTask')}
        refusal={refusal}
        onAccepted={(variables) => move({ kind: 'complete', ...task.choice, variables, person })}
      >
        <SimpleGrid cols={2} spacing="xs">
          <Autocomplete
            size="xs"
            label={t('taskFor')}
            placeholder={usual}
            value={typedName ?? usual}
            onChange={setName}
            data={[...new Set([usual, ...task.users, ...task.excluded, ...peopleIn(request.moves)])]}
            filter={({ options }) => options}
          />
          <TagsInput
            size="xs"
            styles={{ inputField: { minWidth: 16 } }}
            label={t('taskGroups')}
            value={groups}
            onChange={setGroups}
            data={task.groups}
          />
        </SimpleGrid>
        {task.excluded.length > 0 && (
          <Text size="xs" c="dimmed">
            {t('fourEyes', { people: formatList(task.excluded) })}
          </Text>
        )}
      </FilledForm>
    </>
  );
}
