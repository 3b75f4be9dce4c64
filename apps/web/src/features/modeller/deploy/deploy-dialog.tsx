import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import type { Deployment } from '@millrace/api';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { Check } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import { isProblem } from '../../../shared/api/problem.ts';
import { refresh } from '../../../shared/api/query-client.ts';
import { useStore } from '../../../shared/store.ts';
import { Dialog } from '../../../shared/ui/dialog.tsx';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { Loaded } from '../../../shared/ui/states.tsx';
import { useFiles, usePlace, useWorkspace } from '../workspace/context.ts';
import { Difference } from '../workspace/difference.tsx';
import type { WorkspaceFile } from '../workspace/files.ts';
import { KNOWN_NAMES_KEY } from '../workspace/known-names.ts';
import { api } from './api.ts';
import classes from './deploy.module.css';
import { readDeployed } from './deployed.ts';
import { t } from './messages.ts';
import { BundleList, ProblemList } from './preview-parts.tsx';
import { previewOf, type FileProblem, type Preview } from './preview.ts';

interface Props {
  file: WorkspaceFile;
  close: () => void;
}

function StartButton({ isMain }: { isMain?: boolean }): ReactNode {
  const [, setPlace] = usePlace();
  return (
    <Button
      variant={isMain ? 'filled' : 'default'}
      data-autofocus={isMain}
      onClick={() => setPlace({ dialog: 'start' })}
    >
      {t('start')}
    </Button>
  );
}

function Deployed({ file, deployment, close }: Props & { deployment: Deployment }): ReactNode {
  const { processes, decisions, forms, problems } = deployment;
  // The preview has shown the files' own warnings. Only the server knows this one.
  const unreleased = problems.filter(({ code }) => code === 'NOT_RELEASED');
  return (
    <Dialog title={t('doneTitle', { name: file.name })} onClose={close}>
      <Stack gap="md">
        <ul className={classes.deployed}>
          {[...processes, ...decisions, ...forms].map(({ id, version }, index) => (
            <li key={index}>
              <Check size={15} aria-hidden />
              <span>{id}</span> <small>{t('version', { version })}</small>
            </li>
          ))}
        </ul>
        {unreleased.map(({ message }, index) => (
          <Alert key={index} color="yellow" p="xs">
            {message}
          </Alert>
        ))}
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={close}>
            {t('close')}
          </Button>
          {file.kind === 'bpmn' && <StartButton isMain />}
        </Group>
      </Stack>
    </Dialog>
  );
}

/** The preview's own problems, and the conflicts that must be settled first. */
function useProblems(preview: Preview | undefined): FileProblem[] {
  const { conflicts } = useStore(useWorkspace().standing);
  const contested = (preview?.files ?? []).filter(({ id }) => conflicts.some(({ mine }) => mine.id === id));
  return [
    ...contested.map((file): FileProblem => ({
      severity: 'error',
      code: 'IN_CONFLICT',
      message: t('inConflict'),
      file,
    })),
    ...(preview?.problems ?? []),
  ];
}

export function DeployDialog({ file, close }: Props): ReactNode {
  const workspace = useWorkspace();
  const draft = useFiles();
  const [chosenIds, setChosenIds] = useState([file.id]);
  const query = useQuery({
    queryKey: ['deploy-preview', useId(), chosenIds],
    queryFn: async () => {
      const project = await workspace.flush();
      return previewOf(
        chosenIds.flatMap((id) => workspace.file(id) ?? []),
        project,
        readDeployed,
      );
    },
    // It changes only when the person asks.
    staleTime: Infinity,
    gcTime: 0,
    structuralSharing: false,
    placeholderData: keepPreviousData,
  });
  const deploying = useMutation({
    mutationFn: ({ files, replaces }: Preview) =>
      api('deployProject', {
        id: workspace.id,
        body: { files: files.map(({ id, name, content }) => ({ id, name, content })), replaces },
      }),
    onSuccess: () => void Promise.all([refresh(KNOWN_NAMES_KEY), refresh(['modeller', workspace.id])]),
    onError: (error) => void (isProblem(error, 'DEPLOYED_MEANWHILE') && query.refetch()),
  });
  const problems = useProblems(query.data);
  if (deploying.data) return <Deployed file={file} deployment={deploying.data} close={close} />;

  const show = (preview: Preview): ReactNode => {
    const hasErrors = problems.some(({ severity }) => severity === 'error');
    const isUnchanged = preview.standings.every(({ state }) => state === 'unchanged');
    const isOutdated = preview.files.some(({ id, content }) => draft.find((one) => one.id === id)?.content !== content);
    return (
      <Stack gap="sm">
        <BundleList preview={preview} add={(id) => setChosenIds([...chosenIds, id])} />
        <ProblemList severity="error" problems={problems} />
        <ProblemList severity="warning" problems={problems} />
        {!hasErrors && !isUnchanged && (
          <Difference
            before={preview.deployed}
            after={preview.files}
            beforeLabel={t('deployed')}
            afterLabel={t('draft')}
            isFramed
          />
        )}
        {isOutdated && (
          <Alert color="yellow" p="xs">
            {t('outdated')}
            <Button variant="default" size="compact-xs" ml="xs" mih={24} onClick={() => void query.refetch()}>
              {t('lookAgain')}
            </Button>
          </Alert>
        )}
        <Refusal reason={deploying.error ?? query.error} />
        <Group justify="flex-end" gap="xs">
          <Text size="sm" c="dimmed" mr="auto">
            {!hasErrors && t(isUnchanged ? 'nothingNew' : 'running')}
          </Text>
          <Button variant="default" onClick={close}>
            {t('cancel')}
          </Button>
          {isUnchanged && file.kind === 'bpmn' && <StartButton />}
          <Button
            disabled={hasErrors || query.isFetching}
            loading={deploying.isPending}
            onClick={() => deploying.mutate(preview)}
          >
            {t('deploy')}
          </Button>
        </Group>
      </Stack>
    );
  };
  return (
    <Dialog title={t('title', { name: file.name })} size={1180} onClose={close}>
      <Loaded query={query} compact>
        {show}
      </Loaded>
    </Dialog>
  );
}
