import { ActionIcon, Button, Tooltip } from '@mantine/core';
import { ChevronRight, PanelLeft, Pencil, Play } from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import { useCommands } from '../../../../shared/keyboard/registry.ts';
import { useStore } from '../../../../shared/store.ts';
import { usePageTitle } from '../../../../shared/ui/page.tsx';
import { toast } from '../../../../shared/ui/toast.tsx';
import { useFile, usePlace, useWorkspace } from '../context.ts';
import { t } from '../messages.ts';
import classes from './page.module.css';
import { SaveState } from './save-state.tsx';

interface ToolbarProps {
  fileId: string | undefined;
  hasList: boolean;
  toggleList: () => void;
  slotRef: Ref<HTMLDivElement>;
}

export function Toolbar({ fileId, hasList, toggleList, slotRef }: ToolbarProps): ReactNode {
  const workspace = useWorkspace();
  const { name } = useStore(workspace.standing);
  const file = useFile(fileId);
  const [{ mode }] = usePlace();
  const listLabel = t(hasList ? 'hideFiles' : 'showFiles');
  usePageTitle(file ? `${file.name} · ${name}` : name);
  useCommands([
    { label: t('saveNow'), keys: 'mod+s', group: t('group'), run: () => void workspace.save().catch(toast.failed) },
  ]);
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
      {file?.kind === 'bpmn' && (
        <Button
          size="xs"
          variant="default"
          leftSection={mode ? <Pencil size={14} aria-hidden /> : <Play size={14} aria-hidden />}
          onClick={() => void workspace.open(file.id, mode ? {} : { mode: 'try' })}
        >
          {t(mode ? 'edit' : 'tryIt')}
        </Button>
      )}
    </div>
  );
}
