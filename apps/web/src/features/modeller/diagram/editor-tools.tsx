import { ActionIcon, Menu, Tooltip } from '@mantine/core';
import { Download, Map as MapIcon, Redo2, Search, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useCommands, useShortcuts, type Action } from '../../../shared/keyboard/registry.ts';
import { toast } from '../../../shared/ui/toast.tsx';
import { useWorkspace } from '../workspace/index.ts';
import type { Editor } from './editor.ts';
import { exportDiagram, FORMATS, type Format } from './export.ts';
import { t } from './messages.ts';
import { fit } from './modules/view.ts';
import type { Shown } from './stage.ts';
import { Tool, ToolBar } from './tool-bar.tsx';
import { useModeler } from './use-modeler.ts';

/** bpmn-js acts on these, while the canvas has the focus. */
const CANVAS_KEYS = {
  next: 'j',
  previous: 'k',
  append: 'a',
  create: 'n',
  replace: 'r',
  rename: 'e',
  connect: 't',
  remove: 'Delete',
  copy: 'mod+c',
  paste: 'mod+v',
} as const;

export function ExportMenu({ shown }: { shown: Shown }): ReactNode {
  const { modeler, fileId } = useModeler();
  const { flush } = useWorkspace();
  const save = async (format: Format): Promise<void> => {
    const file = (await flush()).find(({ id }) => id === fileId);
    const place = { diagramId: shown.sheet.diagram.id, rootId: modeler.get('canvas').getRootElement().id };
    if (file) await exportDiagram(file, format, place);
  };
  const run = (format: Format): void =>
    void save(format).catch((error: Error) => toast.failed(format === 'png' ? t('pictureFailed') : error.message));
  useCommands(
    FORMATS.map((format) => ({ label: t('exportCommand', { format }), group: t('canvas'), run: () => run(format) })),
  );
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Tooltip label={t('export')}>
          <ActionIcon variant="subtle" color="gray" aria-label={t('export')}>
            <Download size={16} aria-hidden />
          </ActionIcon>
        </Tooltip>
      </Menu.Target>
      <Menu.Dropdown>
        {FORMATS.map((format) => (
          <Menu.Item key={format} onClick={() => run(format)}>
            {t('exportAs', { format })}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

export function EditorTools({ editor, shown }: { editor: Editor; shown: Shown }): ReactNode {
  const { modeler } = useModeler();
  const [hasMinimap, setMinimap] = useState(false);
  const commands = modeler.get('commandStack');
  const act = (action: string) => (): void => {
    modeler.get('eventBus').fire('editor.flush');
    modeler.get('canvas').focus();
    modeler.get('editorActions').trigger(action);
  };
  const toggleMinimap = (): void => {
    modeler.get('minimap').toggle(!hasMinimap);
    setMinimap(!hasMinimap);
  };

  const local = <Given extends Action>(action: Given): Given => ({ ...action, group: t('canvas'), isLocal: true });
  useCommands([
    local({ label: t('undo'), keys: 'mod+z', run: act('undo') }),
    local({ label: t('redo'), keys: 'mod+y', run: act('redo') }),
    local({ label: t('find'), keys: 'mod+f', run: act('find') }),
    local({ label: t('fit'), run: () => fit(modeler.get('canvas')) }),
    local({ label: t('minimap'), run: toggleMinimap }),
    { label: t('focus'), keys: 'g d', group: t('canvas'), run: () => modeler.get('canvas').focus() },
  ]);
  useShortcuts(
    Object.entries(CANVAS_KEYS).map(([name, keys]) =>
      local({ label: t(name as keyof typeof CANVAS_KEYS), keys, run: () => {} }),
    ),
  );

  return (
    <ToolBar modeler={modeler} {...shown} onSheet={(sheet) => void editor.open(sheet)}>
      <Tool label={t('undo')} icon={Undo2} disabled={!commands.canUndo()} onClick={act('undo')} />
      <Tool label={t('redo')} icon={Redo2} disabled={!commands.canRedo()} onClick={act('redo')} />
      <hr />
      <Tool label={t('find')} icon={Search} onClick={act('find')} />
      <Tool label={t('minimap')} icon={MapIcon} isOn={hasMinimap} onClick={toggleMinimap} />
      <hr />
    </ToolBar>
  );
}
