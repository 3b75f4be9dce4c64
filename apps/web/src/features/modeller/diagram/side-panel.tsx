import { Tabs } from '@mantine/core';
import type { Problem } from '@millrace/xml';
import { lazy, memo, useDeferredValue, type ReactNode } from 'react';
import { Boundary } from '../../../shared/ui/boundary.tsx';
import { Loading } from '../../../shared/ui/states.tsx';
import { CommentsPanel } from '../comments/comments-panel.tsx';
import { ProblemCount, ProblemsPanel, useFileProblems } from '../problems/index.ts';
import { PropertiesPanel } from '../properties/properties-panel.tsx';
import { usePlace, type WorkspaceFile } from '../workspace/index.ts';
import classes from './diagram.module.css';
import { t } from './messages.ts';
import { useModeler } from './use-modeler.ts';

const VariablesPanel = lazy(async () => ({
  default: (await import('../variables/variables-panel.tsx')).VariablesPanel,
}));

/** It need not render again each time that the file has been written. */
const Properties = memo(PropertiesPanel);

const TABS = ['properties', 'problems', 'variables', 'comments'] as const;
const READ_ONLY_TABS = ['problems', 'comments'] as const;

interface Props {
  file: WorkspaceFile;
  isReadOnly: boolean;
  onProblem: (problem: Problem) => void;
  onLeaveTab: () => void;
}

export function SidePanel({ file, isReadOnly, onProblem, onLeaveTab }: Props): ReactNode {
  const { modeler } = useModeler();
  const [{ panel }, setPlace] = usePlace();
  const problems = useFileProblems(file.id);
  const tabs = isReadOnly ? READ_ONLY_TABS : TABS;
  const tab = tabs.find((each) => each === panel) ?? tabs[0];
  // The diagram is painted first.
  const isCanvasShown = useDeferredValue(true, false);

  const change = (next: string | null): void => {
    modeler.get('eventBus').fire('editor.flush');
    // A comment holds on to its element by the id.
    if (next === 'comments') modeler.get('eventBus').fire('editor.settleIds');
    onLeaveTab();
    setPlace({ panel: next === TABS[0] || !next ? undefined : next });
  };
  const nameOf = (id: string): string | undefined => modeler.get('elementRegistry').get(id)?.businessObject.name;

  return (
    <Tabs component="aside" aria-label={t('details')} className={classes.side} value={tab} onChange={change}>
      <Tabs.List className={classes.tabs}>
        {tabs.map((each) => (
          <Tabs.Tab key={each} value={each}>
            {t(each)} {each === 'problems' && <ProblemCount problems={problems} />}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel key={tab} value={tab} className={classes.panel}>
        <Boundary placeholder={<Loading compact />}>
          {tab === 'properties' && isCanvasShown && <Properties />}
          {tab === 'problems' && <ProblemsPanel fileId={file.id} onOpen={onProblem} nameOf={nameOf} />}
          {tab === 'variables' && <VariablesPanel />}
          {tab === 'comments' && <CommentsPanel />}
        </Boundary>
      </Tabs.Panel>
    </Tabs>
  );
}
