import { useDebouncedValue } from '@mantine/hooks';
import { useSession } from '../../../shared/session/session.ts';
import { useStore } from '../../../shared/store.ts';
import { partOf } from '../diagram/model/elements.ts';
import type { ModdleElement } from '../diagram/model/types.ts';
import { useModeler } from '../diagram/use-modeler.ts';
import { useFiles, useWorkspace } from '../workspace/index.ts';
import { type Analysis, analyse } from './analysis/analysis.ts';
import { Knowledge } from './analysis/knowledge.ts';
import type { Step } from './analysis/steps.ts';

const known = new WeakMap<Analysis, Knowledge>();

/** A diagram of this size takes a few frames to analyse, which must not fall between two keystrokes. */
const LARGE_DIAGRAM = 100_000;
const LONG_PAUSE_MS = 2000;

/** What is known of the open project's variables, worked out once for all who ask. `isTyping` lets it lag. */
export function useKnowledge(isTyping = false): Knowledge {
  const files = useFiles();
  const isLarge = isTyping && files.some(({ kind, content }) => kind === 'bpmn' && content.length > LARGE_DIAGRAM);
  const [settled] = useDebouncedValue(files, LONG_PAUSE_MS);
  const analysis = analyse(isLarge ? settled : files);
  const samples = useStore(useWorkspace().samples);
  const { username, name } = useSession();
  const before = known.get(analysis);
  if (before?.samples === samples) return before;
  const knowledge = new Knowledge(analysis, samples, { startedBy: username, startedByName: name }, Date.now());
  known.set(analysis, knowledge);
  return knowledge;
}

/** An element of the open diagram. One that was drawn a moment ago is not in the file yet, so what holds it stands in. */
export function useStep({ analysis }: Knowledge, elementId: string | undefined): Step | undefined {
  const { modeler, fileId } = useModeler();
  const drawn = modeler.get('elementRegistry').get(elementId ?? '')?.businessObject;
  const around = (element: ModdleElement | undefined): Step | undefined =>
    element && (analysis.stepIn(fileId, element.id) ?? around(element.$parent));
  return (
    analysis.stepIn(fileId, elementId) ??
    around(partOf(drawn, 'processRef') ?? drawn) ??
    analysis.steps.find((step) => step.fileId === fileId)
  );
}
