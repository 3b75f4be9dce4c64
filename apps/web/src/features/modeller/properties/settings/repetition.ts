/** Loops, multi-instance activities and ad-hoc sub-processes. */
import { is, listOf, partOf } from '../../diagram/model/elements.ts';
import type { ModdleElement } from '../../diagram/model/types.ts';
import { choice, stepOptions } from './choices.ts';
import {
  attribute,
  COUNT,
  dynamic,
  field,
  folded,
  FORMULA,
  formulaElement,
  OFF,
  ON,
  present,
  section,
  TEXT,
  type Field,
  type Section,
} from './items.ts';
import { at, extension, setText } from './place.ts';

const MULTI_INSTANCE = 'bpmn:MultiInstanceLoopCharacteristics';
const STANDARD_LOOP = 'bpmn:StandardLoopCharacteristics';

function multiInstanceFields(activity: ModdleElement, loop: ModdleElement): Field[] {
  const settings = extension(at(loop), 'zeebe:LoopCharacteristics');
  const collection = attribute(settings, 'loopCharacteristics.inputCollection', FORMULA);
  const cardinality = formulaElement(at(loop), 'loopCardinality');
  const isCounted = cardinality.value !== '' && collection.value === '';
  const item = attribute(settings, 'loopCharacteristics.inputElement', TEXT);
  const onActivity = extension(at(activity), 'millrace:Concurrency');
  const concurrency = onActivity.find() ? onActivity : extension(at(loop), 'millrace:Concurrency');
  return present([
    !isCounted && collection,
    (!isCounted || item.value !== '') && item,
    (collection.value === '' || cardinality.value !== '') && cardinality,
    (!loop.isSequential || concurrency.find() !== undefined) && dynamic(concurrency, 'concurrency.max', COUNT),
    attribute(settings, 'loopCharacteristics.outputElement', FORMULA),
    attribute(settings, 'loopCharacteristics.outputCollection', TEXT),
    formulaElement(at(loop), 'completionCondition'),
  ]);
}

const loopFields = (loop: ModdleElement): Field[] => [
  formulaElement(at(loop), 'loopCondition'),
  attribute(at(loop), 'testBefore', OFF),
  attribute(at(loop), 'loopMaximum', COUNT),
];

export function repetitionSection(activity: ModdleElement): Section | undefined {
  const loop = partOf(activity, 'loopCharacteristics');
  if (activity.triggeredByEvent && !loop) return undefined;
  const mode = !loop ? '' : is(loop, STANDARD_LOOP) ? 'loop' : loop.isSequential ? 'sequential' : 'parallel';
  const modes = choice('repeat.once', 'repeat.parallel', 'repeat.sequential', 'repeat.loop');
  const repeat = field('repeat', modes, mode, (editor, chosen) => {
    const type = chosen === 'loop' ? STANDARD_LOOP : MULTI_INSTANCE;
    const next = chosen === '' ? undefined : is(loop, type) ? loop : editor.create(type, activity);
    editor.set(activity, { loopCharacteristics: next });
    if (next && type === MULTI_INSTANCE)
      setText(editor, at(next), 'isSequential', chosen === 'sequential' ? 'true' : '');
    else extension(at(activity), 'millrace:Concurrency').remove(editor);
  });
  if (!loop) return folded('repeat', repeat);
  return section('repeat', repeat, ...(mode === 'loop' ? loopFields(loop) : multiInstanceFields(activity, loop)));
}

const LIST_OF_IDS = /^\s*=?\s*\[\s*(?:"[\w.-]+"\s*(?:,\s*|(?=\])))*\]\s*$/;

/** The file always has a formula. One that only lists ids is shown as those steps. */
function startedSteps(subProcess: ModdleElement, stored: Field): Field {
  const inside = listOf(subProcess, 'flowElements');
  const targets = new Set(inside.map((each) => each.targetRef));
  const steps = inside.filter(
    (step) =>
      is(step, 'bpmn:FlowNode') &&
      !targets.has(step) &&
      !step.attachedToRef &&
      !step.triggeredByEvent &&
      !step.isForCompensation,
  );
  const isList = stored.value === '' || LIST_OF_IDS.test(stored.value);
  const asFormula = (ids: string): string => `=${JSON.stringify(ids.split(/[\s,]+/)).replaceAll(',', ', ')}`;
  return {
    ...stored,
    control: { kind: 'picks', options: stepOptions(steps) },
    value: isList ? (stored.value.match(/[\w.-]+/g) ?? []).join(', ') : stored.value.replace(/^\s*=?/, '='),
    write: (editor, value) => stored.write(editor, value === '' || value.startsWith('=') ? value : asFormula(value)),
  };
}

export function adHocSections(subProcess: ModdleElement): Section[] {
  const settings = extension(at(subProcess), 'zeebe:AdHoc');
  return [
    section(
      'adHoc',
      startedSteps(subProcess, dynamic(settings, 'adHoc.activeElementsCollection')),
      attribute(at(subProcess), 'ordering', choice('ordering.Parallel', 'ordering.Sequential')),
      formulaElement(at(subProcess), 'adHoc.completionCondition', 'completionCondition'),
      attribute(at(subProcess), 'cancelRemainingInstances', ON),
    ),
    folded(
      'results',
      attribute(settings, 'adHoc.outputElement', FORMULA),
      attribute(settings, 'adHoc.outputCollection', TEXT),
    ),
  ];
}
