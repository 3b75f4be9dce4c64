import { lazy, type ComponentType, type ReactNode } from 'react';
import { Boundary } from '../../../../shared/ui/boundary.tsx';
import { Loading } from '../../../../shared/ui/states.tsx';
import { DiagramEditor } from '../../diagram/diagram-editor.tsx';
import type { FileKind, WorkspaceFile } from '../files.ts';
import type { Place } from '../place.ts';

type View = ComponentType<{ file: WorkspaceFile }>;

const view = <Name extends string>(load: () => Promise<Record<NoInfer<Name>, View>>, name: Name): View =>
  lazy<View>(async () => ({ default: (await load())[name] }));

const EDITORS: Record<FileKind, View> = {
  // Most projects open on a diagram. Loading its editor only once the project has come would add a third of a second.
  bpmn: DiagramEditor,
  dmn: view(() => import('../../decision/decision-editor.tsx'), 'DecisionEditor'),
  form: view(() => import('../../form/form-editor.tsx'), 'FormEditor'),
  scenario: view(() => import('../../scenarios/scenario-editor.tsx'), 'ScenarioEditor'),
};

const MODES: Partial<Record<NonNullable<Place['mode']>, View>> = {
  try: view(() => import('../../try/try-it.tsx'), 'TryIt'),
  compare: view(() => import('../../versions/compare-view.tsx'), 'CompareView'),
  follow: view(() => import('../../deploy/follow-view.tsx'), 'FollowView'),
  scenarios: view(() => import('../../scenarios/scenario-runs.tsx'), 'ScenarioRuns'),
};

export function FileView({ file, mode }: { file: WorkspaceFile; mode: Place['mode'] }): ReactNode {
  const Shown = (mode && (mode !== 'try' || file.kind === 'bpmn') && MODES[mode]) || EDITORS[file.kind];
  return (
    <Boundary key={`${file.id} ${mode}`} placeholder={<Loading />}>
      <Shown file={file} />
    </Boundary>
  );
}
