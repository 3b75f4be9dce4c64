import { NativeSelect, SegmentedControl } from '@mantine/core';
import { useDeferredValue, useEffect, useEffectEvent, useMemo, useRef, type ReactNode } from 'react';
import { Store, useStore } from '../../../shared/store.ts';
import classes from '../editing/editing.module.css';
import { EditorBar } from '../editing/editor-bar.tsx';
import { ProblemStrip } from '../editing/problem-strip.tsx';
import { useSession } from '../editing/use-session.ts';
import { WithSource, type EditorProps } from '../editing/with-source.tsx';
import { useFileProblems } from '../problems/index.ts';
import { usePlace, type WorkspaceFile } from '../workspace/index.ts';
import { DecisionStage, type Shown } from './decision-stage.ts';
import { t } from './messages.ts';
import { Notices } from './notices.tsx';
import { placesIn, rootOf } from './reading/places.ts';
import { TableMarks } from './table-marks.tsx';
import { TrialPanel } from './trial/trial-panel.tsx';
import { useTrial } from './trial/use-trial.ts';

const NOTHING = new Store<Shown>({ views: [] });

function ViewPicker({ shown: { views, view }, onOpen }: { shown: Shown; onOpen: (id: string) => void }): ReactNode {
  if (!view) return null;
  const data = views.map(({ id, name, type }) => ({ value: id, label: type === 'drd' ? t('diagram') : name || id }));
  const picker = { size: 'xs', 'aria-label': t('view'), data, value: view.id };
  const isShort = data.length <= 3 && data.map(({ label }) => label).join('').length <= 48;
  return isShort ? (
    <SegmentedControl {...picker} onChange={onOpen} />
  ) : (
    <NativeSelect {...picker} onChange={({ currentTarget }) => onOpen(currentTarget.value)} />
  );
}

function Decisions({ file, toSource }: EditorProps): ReactNode {
  const { ref, editor, failure } = useSession(DecisionStage, file.id);
  const shown = useStore(editor?.shown ?? NOTHING);
  const viewId = shown.view?.id;
  const [{ element }, setPlace] = usePlace();
  const content = useDeferredValue(file.content);
  const root = useMemo(() => rootOf(content), [content]);
  const places = useMemo(() => placesIn(root), [root]);
  const trial = useTrial(file.id, root, viewId);
  const problems = useFileProblems(file.id);

  const fail = useEffectEvent(toSource);
  useEffect(() => {
    if (failure) fail(failure);
  }, [failure]);

  async function show(id: string | undefined): Promise<void> {
    const place = places.get(id);
    await editor?.open(place?.ownerId ?? id);
    if (place?.rule ?? place?.column) editor?.focusCell(place.rule, place.column);
  }
  const showAskedFor = useEffectEvent(() => void (element && element !== viewId && show(element)));
  useEffect(() => showAskedFor(), [editor, element]);

  // The address follows a change of view, but the view that a file opens on needs no mention.
  const earlier = useRef(viewId);
  const remember = useEffectEvent(() => {
    if (earlier.current && viewId && places.get(element)?.ownerId !== viewId)
      setPlace({ element: viewId, field: undefined });
    earlier.current = viewId;
  });
  useEffect(() => remember(), [viewId]);

  const matched = trial.evaluation?.trace.findLast(({ decisionId }) => decisionId === viewId)?.matchedRules ?? [];
  const faulty = problems
    .flatMap(({ elementId }) => places.get(elementId) ?? [])
    .filter(({ ownerId }) => ownerId === viewId);
  return (
    <>
      <EditorBar file={file} editor={editor}>
        <ViewPicker shown={shown} onOpen={(id) => void editor?.open(id)} />
      </EditorBar>
      <Notices shown={shown} toSource={() => toSource()} />
      <div className={classes.split}>
        <section ref={ref} className="decision-canvas" aria-label={t('editor')} aria-busy={!editor} />
        <TableMarks matched={matched.map(({ number }) => number)} faulty={faulty} />
        <TrialPanel trial={trial} />
      </div>
      <ProblemStrip
        fileId={file.id}
        nameOf={(id) => places.get(id)?.name}
        onOpen={({ elementId }) => void show(elementId)}
      />
    </>
  );
}

export const DecisionEditor = ({ file }: { file: WorkspaceFile }): ReactNode => (
  <WithSource file={file} editor={Decisions} />
);
