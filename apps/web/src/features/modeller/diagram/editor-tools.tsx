import { ActionIcon, Menu, Tooltip } from '@mantine/core';
import { Download, Map as MapIcon, Redo2, Search, Undo2 } from 'lucide-react';
import { memo, useEffect, useState, type ReactNode } from 'react';
import { useCommands, useShortcuts, type Action } from '../../../shared/keyboard/registry.ts';
import { toast } from '../../../shared/ui/toast.tsx';
import { useWorkspace } from '../workspace/index.ts';
import type { Editor } from './editor.ts';
import { exportDiagram, FORMATS, type Format } from './export.ts';
import { t } from './messages.ts';
import type { Modeler } from './model/types.ts';
import { fit } from './modules/view.ts';
import type { Shown } from './stage.ts';
import { Tool, ToolBar } from './tool-bar.tsx';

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

interface Props {
  editor: Editor;
  shown: Shown;
}

export const ExportMenu = memo(function ExportMenu({ editor, fileId }: { editor: Editor; fileId: string }): ReactNode {
  const { flush } = useWorkspace();
  const save = async (format: Format): Promise<void> => {
    const file = (await flush()).find(({ id }) => id === fileId);
    if (file) await exportDiagram(file, format, editor.view());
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
});

const HAS_OWN_UNDO = 'input, textarea, [contenteditable=true], [role=dialog]';

/** Undo also works after a click on a tab or a button has taken the focus from the canvas. */
function useUndoAnywhere(modeler: Modeler): void {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const { key, ctrlKey, metaKey, shiftKey, altKey, defaultPrevented, target } = event;
      if (!(ctrlKey || metaKey) || altKey || defaultPrevented || !/^[zy]$/i.test(key)) return;
      if (target instanceof Element && target.closest(HAS_OWN_UNDO)) return;
      event.preventDefault();
      modeler.get('editorActions').trigger(shiftKey || /y/i.test(key) ? 'redo' : 'undo');
    };
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, [modeler]);
}

export const EditorTools = memo(function EditorTools(props: Props & { canUndo: boolean; canRedo: boolean }): ReactNode {
  const { editor, shown, canUndo, canRedo } = props;
  const { modeler } = editor;
  const [hasMinimap, setMinimap] = useState(false);
  useUndoAnywhere(modeler);
  const act = (action: string) => (): void => {
    modeler.get('eventBus').fire('editor.flush');
    modeler.get('canvas').focus();
    modeler.get('editorActions').trigger(action);
  };
  // The search closes at any click outside it, which would include the one that opens it.
  const find = (): void => void setTimeout(act('find'));
  const toggleMinimap = (): void => {
    modeler.get('minimap').toggle(!hasMinimap);
    setMinimap(!hasMinimap);
  };

  const local = <Given extends Action>(action: Given): Given => ({ ...action, group: t('canvas'), isLocal: true });
  useCommands([
    local({ label: t('undo'), keys: 'mod+z', run: act('undo') }),
    local({ label: t('redo'), keys: 'mod+y', run: act('redo') }),
    local({ label: t('find'), keys: 'mod+f', run: find }),
    local({ label: t('fit'), run: () => fit(modeler.get('canvas')) }),
    local({ label: t('minimap'), run: toggleMinimap }),
    { label: t('focus'), group: t('canvas'), run: () => modeler.get('canvas').focus() },
  ]);
  useShortcuts(
    Object.entries(CANVAS_KEYS).map(([name, keys]) =>
      local({ label: t(name as keyof typeof CANVAS_KEYS), keys, run: () => {} }),
    ),
  );

  return (
    <ToolBar modeler={modeler} {...shown} onSheet={(sheet) => void editor.open(sheet)}>
      <Tool label={t('undo')} icon={Undo2} disabled={!canUndo} onClick={act('undo')} />
      <Tool label={t('redo')} icon={Redo2} disabled={!canRedo} onClick={act('redo')} />
      <hr />
      <Tool label={t('find')} icon={Search} onClick={find} />
      <Tool label={t('minimap')} icon={MapIcon} isOn={hasMinimap} onClick={toggleMinimap} />
      <hr />
    </ToolBar>
  );
});
