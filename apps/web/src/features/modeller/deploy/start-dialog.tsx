import { Button, Group, NativeSelect, SegmentedControl, Stack, Text } from '@mantine/core';
import type { Variables } from '@millrace/api';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useRef, useState, type ReactNode } from 'react';
import { FormView, VariablesEditor, type FormHandle } from '../../../shared/forms/index.ts';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { Dialog } from '../../../shared/ui/dialog.tsx';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { usePlace, useSample } from '../workspace/context.ts';
import type { WorkspaceFile } from '../workspace/files.ts';
import { api } from './api.ts';
import { t } from './messages.ts';
import { startablesOf, type Startable } from './startable.ts';

interface Props {
  file: WorkspaceFile;
  close: () => void;
}

const NO_VALUES: Variables = {};

function StartForm({ process, file, close }: Props & { process: Startable }): ReactNode {
  const { id, version, form: schema } = process;
  const [, setPlace] = usePlace();
  const [sample] = useSample(id);
  const form = useRef<FormHandle>(null);
  const [entered, setEntered, forgetEntered] = useStoredDraft<Variables | undefined>(`start-form:${id}`, undefined);
  const [variables, setVariables, forgetVariables] = useStoredDraft(`start-variables:${id}`, sample);
  const [way, setWay] = useState(schema ? 'form' : 'variables');
  const [isValid, setValid] = useState(true);
  const starting = useMutation({
    mutationFn: (input: Variables) => api('startWorkflow', { body: { workflowType: id, version, input } }),
    onSuccess: ({ workflowId }) => {
      forgetEntered();
      forgetVariables();
      setPlace({ dialog: undefined, mode: 'follow', instance: workflowId, element: undefined });
    },
  });
  const start = (input: Variables | undefined): void => {
    if (input && !starting.isPending && !starting.isSuccess) starting.mutate(input);
  };
  const hasForm = schema !== undefined && way === 'form';
  return (
    <>
      <Text size="sm" c="dimmed">
        {t('startHint', { version })} {process.content !== file.content && t('draftDiffers')}
      </Text>
      {schema && (
        <SegmentedControl
          size="xs"
          aria-label={t('input')}
          data={(['form', 'variables'] as const).map((value) => ({ value, label: t(value) }))}
          value={way}
          onChange={setWay}
        />
      )}
      {hasForm ? (
        <FormView
          ref={form}
          label={t('form')}
          schema={schema}
          values={NO_VALUES}
          draft={entered}
          onChange={setEntered}
          onSubmit={(result) => start(result.variables)}
        />
      ) : (
        <VariablesEditor value={variables} onChange={setVariables} onValidChange={setValid} />
      )}
      <Refusal reason={starting.error} />
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={close}>
          {t('cancel')}
        </Button>
        <Button
          disabled={!hasForm && !isValid}
          loading={starting.isPending}
          onClick={() => start(hasForm ? form.current?.submit()?.variables : variables)}
        >
          {t('startAction')}
        </Button>
      </Group>
    </>
  );
}

export function StartDialog({ file, close }: Props): ReactNode {
  const [, setPlace] = usePlace();
  const [chosenId, setChosenId] = useState<string>();
  const query = useQuery({
    queryKey: ['startable', file.id],
    queryFn: () => startablesOf(file),
    staleTime: Infinity,
    gcTime: 0,
  });
  const process = query.data?.find(({ id }) => id === chosenId) ?? query.data?.[0];
  const deploy = (
    <Button size="xs" onClick={() => setPlace({ dialog: 'deploy' })}>
      {t('deploy')}
    </Button>
  );
  return (
    <Dialog title={process ? t('startTitle', { name: process.name }) : t('start')} size={600} onClose={close}>
      <Loaded query={query} compact>
        {(processes) =>
          process ? (
            <Stack gap="sm">
              {processes.length > 1 && (
                <NativeSelect
                  label={t('process')}
                  data={processes.map(({ id, name }) => ({ value: id, label: name }))}
                  value={process.id}
                  onChange={(event) => setChosenId(event.target.value)}
                />
              )}
              <StartForm key={process.id} process={process} file={file} close={close} />
            </Stack>
          ) : (
            <Empty compact title={t('notDeployed')} hint={t('notDeployedHint')} action={deploy} />
          )
        }
      </Loaded>
    </Dialog>
  );
}
