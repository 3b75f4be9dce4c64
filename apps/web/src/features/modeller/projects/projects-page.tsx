import { Button, Group, Stack, TextInput } from '@mantine/core';
import type { ProjectSummary } from '@millrace/api';
import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import { Plus, Search, Upload } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { useCommands } from '../../../shared/keyboard/registry.ts';
import { Page } from '../../../shared/ui/page.tsx';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { Importer, type ImporterHandle } from '../transfer/importer.tsx';
import { api } from '../workspace/api.ts';
import { safeStem, stemOf } from '../workspace/files.ts';
import { NameDialog } from '../workspace/name-dialog.tsx';
import { newFile } from '../workspace/templates.ts';
import { Examples } from './examples.tsx';
import { t } from './messages.ts';
import { ProjectList } from './project-list.tsx';
import classes from './projects.module.css';
import { useCreateProject, useProjects } from './use-projects.ts';

function Listing({ projects }: { projects: ProjectSummary[] }): ReactNode {
  const { show, find } = useSearch({ from: '/modeller' });
  const navigate = useNavigate();
  const [text, setText] = useState(find ?? '');
  const here = projects.filter(({ deletedAt }) => (deletedAt !== null) === (show === 'bin'));
  const matching = here.filter(({ name, fileNames }) =>
    [name, ...fileNames].some((each) => each.toLowerCase().includes(text.trim().toLowerCase())),
  );
  const empty = here.length > 0 ? 'noMatch' : show === 'bin' ? 'emptyBin' : 'none';
  return (
    <Stack gap={10}>
      <Group justify="space-between" gap={8}>
        <nav className={classes.lists} aria-label={t('lists')}>
          <Link to="/modeller" search={{ show: undefined, find }} activeOptions={{ explicitUndefined: true }}>
            {t('projects')}
          </Link>
          <Link to="/modeller" search={{ show: 'bin', find }}>
            {t('bin')}
          </Link>
        </nav>
        <TextInput
          size="xs"
          type="search"
          aria-label={t('search')}
          placeholder={t('search')}
          leftSection={<Search size={14} aria-hidden />}
          value={text}
          onChange={({ target: { value } }) => {
            setText(value);
            void navigate({ to: '/modeller', search: { show, find: value || undefined }, replace: true });
          }}
        />
      </Group>
      {matching.length > 0 ? (
        <ProjectList projects={matching} />
      ) : (
        <div className={classes.rows}>
          <Empty title={t(empty)} hint={t(`${empty}Hint`)} />
        </div>
      )}
    </Stack>
  );
}

export function ProjectsPage(): ReactNode {
  const create = useCreateProject();
  const importer = useRef<ImporterHandle>(null);
  const [isCreating, setCreating] = useState(false);
  const pick = (): void => importer.current?.pick();
  useCommands([
    { label: t('newProject'), keys: 'n', group: t('title'), run: () => setCreating(true) },
    { label: t('import'), group: t('title'), run: pick },
  ]);
  const startEmpty = async (title: string): Promise<void> => {
    // With the id of a deployed process, deploying this one would replace that.
    const deployed = (await api('getKnownNames')).processes.map(({ id }) => id);
    const { name, content } = newFile('bpmn', title, [], deployed);
    await create(title, [{ name, content }]);
  };
  const actions = (
    <>
      <Button size="xs" variant="default" leftSection={<Upload size={14} aria-hidden />} onClick={pick}>
        {t('import')}
      </Button>
      <Button size="xs" leftSection={<Plus size={14} aria-hidden />} onClick={() => setCreating(true)}>
        {t('newProject')}
      </Button>
    </>
  );
  return (
    <Page title={t('title')} actions={actions}>
      <Stack gap="xl">
        <Loaded query={useProjects()}>{(projects) => <Listing projects={projects} />}</Loaded>
        <Examples />
      </Stack>
      <Importer
        ref={importer}
        present={async () => []}
        add={(files, { source }) => create(safeStem(stemOf(source)), files)}
      />
      {isCreating && (
        <NameDialog
          title={t('newProject')}
          hint={t('newProjectHint')}
          action={t('create')}
          submit={startEmpty}
          close={() => setCreating(false)}
        />
      )}
    </Page>
  );
}
