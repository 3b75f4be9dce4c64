import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { useStore } from '../../../shared/store.ts';
import { partOf } from '../diagram/model/elements.ts';
import { useModeler, type Wanted } from '../diagram/use-modeler.ts';
import { useFileProblems } from '../problems/index.ts';
import { useKnownNames } from '../workspace/index.ts';
import { Edits } from './edits.ts';
import { focusIn } from './focus.ts';
import { keyed } from './item-views.tsx';
import type { SectionKey } from './labels.ts';
import { t } from './messages.ts';
import { keyOf, PanelContext } from './panel-context.ts';
import { placeProblems } from './placed-problems.ts';
import { fieldOf, findSetting } from './problem-fields.ts';
import { ProblemNotes } from './problem-notes.tsx';
import classes from './properties.module.css';
import { SectionView } from './section-view.tsx';
import { kindOf } from './settings/choices.ts';
import { sectionsOf } from './settings/index.ts';
import { settingsIn } from './settings/items.ts';
import { enclosing } from './settings/place.ts';
import { useSampleFollows } from './use-sample-follows.ts';

/** A wish is met once, however often the panel is shown again. */
const met = new WeakSet<Wanted>();

/** In a field, the keys undo the diagram's steps, of which the typing is one. */
function historyStepOf({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): 'undo' | 'redo' | undefined {
  if (!(ctrlKey || metaKey) || altKey) return undefined;
  if (key.toLowerCase() === 'z') return shiftKey ? 'redo' : 'undo';
  return key.toLowerCase() === 'y' ? 'redo' : undefined;
}

export function PropertiesPanel(): ReactNode {
  const { modeler, element: shown, selection, fileId, wanted: wish } = useModeler();
  const allProblems = useFileProblems(fileId);
  const known = useKnownNames();
  const edits = useMemo(() => new Edits(modeler), [modeler]);
  useEffect(() => edits.follow(), [edits]);
  useStore(edits.revision);
  // A section that was unfolded stays so from element to element.
  const [opened, setOpened] = useState<Partial<Record<SectionKey, boolean>>>({});

  const element = shown.businessObject;
  const sampleFollows = useSampleFollows(partOf(element, 'processRef') ?? enclosing(element, 'bpmn:Process'));
  const sections = sectionsOf(element);
  const problems = placeProblems(element, sections, allProblems);

  const isWished = wish?.element === shown && !met.has(wish);
  const problem = wish?.problem ?? [...problems.values()].flat().find(({ code }) => code === wish?.field);
  const field = isWished ? (problem ? fieldOf(problem) : wish.field) : undefined;
  const wanted = findSetting(settingsIn(sections.flatMap(({ items }) => items)), field ?? '');
  const around = wanted && sections.find(({ items }) => settingsIn(items).includes(wanted));
  if (around && !opened[around.key]) setOpened({ ...opened, [around.key]: true });

  const panel = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const target = panel.current?.querySelector('[data-wanted]');
    if (!wish || !target) return;
    met.add(wish);
    target.scrollIntoView({ block: 'center' });
    focusIn(target);
  });

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = historyStepOf(event);
    // Keys also arrive from a dialog that a field has opened, which has its own undo.
    if (!step || !event.currentTarget.contains(event.target as Node)) return;
    event.preventDefault();
    event.stopPropagation();
    flushSync(() => modeler.get('commandStack')[step]());
    // The field may be gone, and the next key must still arrive here.
    if (document.activeElement === document.body) panel.current?.focus({ preventScroll: true });
  };

  if (selection.length > 1) {
    return (
      <div className={classes.head}>
        <h2>{t('several', { count: selection.length })}</h2>
        <p className={classes.dimmed}>{t('severalHint')}</p>
      </div>
    );
  }
  return (
    <PanelContext value={{ shown, edits, known, problems, wanted }}>
      <div
        key={keyOf(element)}
        ref={panel}
        tabIndex={-1}
        className={classes.panel}
        onKeyDownCapture={onKeyDown}
        {...sampleFollows}
      >
        <div className={classes.head}>
          <h2>{kindOf(element)}</h2>
          <ProblemNotes problems={problems.get(undefined)} />
        </div>
        {keyed(sections, ({ key }) => key).map(([key, section]) => {
          const isOpen = opened[section.key] ?? !section.folded;
          const toggle = (): void => setOpened({ ...opened, [section.key]: !isOpen });
          return <SectionView key={key} section={section} isOpen={isOpen} onToggle={toggle} />;
        })}
      </div>
    </PanelContext>
  );
}
