import { Button, Group, Text, TextInput } from '@mantine/core';
import type { ProjectSummary } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import { FolderOpen } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { useShortcuts } from '../../../shared/keyboard/registry.ts';
import { FormDialog } from '../../../shared/ui/dialog.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { api } from '../workspace/api.ts';
import { kindOf, KINDS } from '../workspace/files.ts';
import { t } from './messages.ts';
import classes from './projects.module.css';
import { refreshProjects } from './use-projects.ts';

function contentsOf({ fileNames }: ProjectSummary): string {
  const counts = KINDS.map((kind) => ({ kind, count: fileNames.filter((name) => kindOf(name) === kind).length }));
  return counts.flatMap((each) => (each.count > 0 ? t('count', each) : [])).join(' · ') || t('noFiles');
}

function PurgeDialog({ project: { id, name }, close }: { project: ProjectSummary; close: () => void }): ReactNode {
  const [typed, setTyped] = useState('');
  const purge = (): Promise<void> => api('purgeProject', { id }).then(refreshProjects);
  return (
    <FormDialog
      title={t('purgeTitle', { name })}
      action={t('purge')}
      isDangerous
      isReady={typed.trim() === name}
      submit={purge}
      close={close}
    >
      <Text size="sm">{t('purgeHint')}</Text>
      <TextInput
        label={t('typeName')}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        data-autofocus
      />
    </FormDialog>
  );
}

function BinActions({ project }: { project: ProjectSummary }): ReactNode {
  const [isPurging, setPurging] = useState(false);
  const { id, name } = project;
  const recover = (): void => void api('recoverProject', { id }).then(refreshProjects, toast.failed);
  return (
    <Group gap={6} px={12} py={8} wrap="nowrap">
      <Button size="xs" variant="default" aria-label={t('recoverNamed', { name })} onClick={recover}>
        {t('recover')}
      </Button>
      <Button
        size="xs"
        variant="default"
        c="var(--app-danger)"
        aria-label={t('purgeNamed', { name })}
        onClick={() => setPurging(true)}
      >
        {t('purge')}
      </Button>
      {isPurging && <PurgeDialog project={project} close={() => setPurging(false)} />}
    </Group>
  );
}

/** By name, so that someone else's edit moves nothing under the pointer. */
export function ProjectList({ projects }: { projects: ProjectSummary[] }): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  const step = (by: number): void => {
    const links = [...(list.current?.querySelectorAll('a') ?? [])];
    links[Math.max(links.findIndex((link) => link === document.activeElement) + by, 0)]?.focus();
  };
  useShortcuts([
    { keys: 'j', label: t('nextProject'), group: t('title'), run: () => step(1) },
    { keys: 'k', label: t('previousProject'), group: t('title'), run: () => step(-1) },
  ]);
  const sorted = projects.toSorted(
    (one, other) => one.name.localeCompare(other.name) || Number(one.id) - Number(other.id),
  );
  return (
    <ul ref={list} className={classes.rows} aria-label={t('projects')}>
      {sorted.map((project) => (
        <li key={project.id}>
          <Link to="/modeller/$project" params={{ project: project.id }} className={classes.row}>
            <FolderOpen size={16} aria-hidden />
            <strong>{project.name}</strong>
            <small>{project.updatedBy.name}</small>
            <small className={classes.contents}>{contentsOf(project)}</small>
            <RelativeTime time={project.updatedAt} />
          </Link>
          {project.deletedAt && <BinActions project={project} />}
        </li>
      ))}
    </ul>
  );
}
