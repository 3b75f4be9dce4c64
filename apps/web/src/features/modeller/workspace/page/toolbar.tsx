import { ActionIcon, Button, Tooltip } from '@mantine/core';
import {
  ChevronRight,
  FlaskConical,
  GitCompareArrows,
  History,
  PanelLeft,
  Pencil,
  Play,
  Rocket,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import { useCommands } from '../../../../shared/keyboard/registry.ts';
import { useStore } from '../../../../shared/store.ts';
import { usePageTitle } from '../../../../shared/ui/page.tsx';
import { toast } from '../../../../shared/ui/toast.tsx';
import { useFile, useFiles, usePlace, useWorkspace } from '../context.ts';
import type { WorkspaceFile } from '../files.ts';
import { t } from '../messages.ts';
import type { Place } from '../place.ts';
import classes from './page.module.css';
import { ProjectMenu } from './project-menu.tsx';
import { SaveState } from './save-state.tsx';

interface View {
  mode: Place['mode'];
  label: string;
  icon: LucideIcon;
  keys: string;
}

function useViews(file: WorkspaceFile | undefined): View[] {
  const hasScenarios = useFiles().some(({ kind }) => kind === 'scenario');
  const isDiagram = file?.kind === 'bpmn';
  const views: (View | false)[] = [
    { mode: undefined, label: t('edit'), icon: Pencil, keys: 'g e' },
    isDiagram && { mode: 'try', label: t('tryIt'), icon: Play, keys: 'g t' },
    hasScenarios && { mode: 'scenarios', label: t('scenarios'), icon: FlaskConical, keys: 'g s' },
    { mode: 'compare', label: t('compare'), icon: GitCompareArrows, keys: 'g c' },
  ];
  return file ? views.filter((view) => view !== false) : [];
}

function Actions({ file }: { file: WorkspaceFile | undefined }): ReactNode {
  const workspace = useWorkspace();
  const [place] = usePlace();
  const views = useViews(file);
  const show = (mode: Place['mode']): void =>
    void workspace.open(file?.id, { mode, element: place.element, panel: place.panel });
  const ask = (dialog: Place['dialog']): void => void workspace.open(file?.id, { ...place, dialog });
  const canDeploy = file !== undefined && file.kind !== 'scenario';
  useCommands(
    [
      ...views.map(({ label, keys, mode }) => ({ label, keys, run: () => show(mode) })),
      { label: t('versions'), keys: 'g v', run: () => ask('versions') },
      { label: t('deploy'), keys: 'g d', enabled: canDeploy, run: () => ask('deploy') },
      { label: t('saveNow'), keys: 'mod+s', run: () => void workspace.save().catch(toast.failed) },
    ].map((command) => ({ ...command, group: t('group') })),
  );
  return (
    <div className={classes.actions}>
      {views.length > 0 && (
        <fieldset className={classes.views} aria-label={t('view')}>
          {views.map(({ mode, label, icon: Icon }) => (
            <button
              key={label}
              type="button"
              title={label}
              aria-pressed={mode === place.mode}
              onClick={() => show(mode)}
            >
              <Icon size={14} aria-hidden />
              <span>{label}</span>
            </button>
          ))}
        </fieldset>
      )}
      <Tooltip label={t('versions')}>
        <ActionIcon variant="subtle" color="gray" aria-label={t('versions')} onClick={() => ask('versions')}>
          <History size={16} aria-hidden />
        </ActionIcon>
      </Tooltip>
      <ProjectMenu file={file} />
      {canDeploy && (
        <Button size="xs" leftSection={<Rocket size={14} aria-hidden />} onClick={() => ask('deploy')}>
          {t('deploy')}
        </Button>
      )}
    </div>
  );
}

interface ToolbarProps {
  fileId: string | undefined;
  hasList: boolean;
  toggleList: () => void;
  slotRef: Ref<HTMLDivElement>;
}

export function Toolbar({ fileId, hasList, toggleList, slotRef }: ToolbarProps): ReactNode {
  const { name } = useStore(useWorkspace().standing);
  const file = useFile(fileId);
  const listLabel = t(hasList ? 'hideFiles' : 'showFiles');
  usePageTitle(file ? `${file.name} · ${name}` : name);
  return (
    <div className={classes.toolbar}>
      <Tooltip label={listLabel}>
        <ActionIcon variant="subtle" color="gray" aria-label={listLabel} onClick={toggleList}>
          <PanelLeft size={16} aria-hidden />
        </ActionIcon>
      </Tooltip>
      <h1 className={classes.title}>
        <span>{name}</span>
        {file && <ChevronRight size={14} aria-hidden />}
        {file && <span>{file.name}</span>}
      </h1>
      <SaveState />
      <div ref={slotRef} className={classes.slot} />
      <Actions file={file} />
    </div>
  );
}
