/** Tries every setting that the panel offers on every kind of element, and compares that with what the engine reads. */
import { MILLRACE_ELEMENTS, MILLRACE_USED, readBpmn, ZEEBE_USED, type BpmnReading } from '@millrace/bpmn';
import { parseXml } from '@millrace/xml';
import { describe, expect, it } from 'vitest';
import { placeProblems } from './placed-problems.ts';
import { sectionsOf } from './settings/index.ts';
import { settingsIn, type Field } from './settings/items.ts';
import { diagram, extensions, flow, leadingTo, Panel } from './spec-support.ts';

const definition = (kind: string): string => (kind ? `<${kind}EventDefinition/>` : '');
const event = (tag: string, kind: string, more = ''): string => `<${tag} id="x" ${more}>${definition(kind)}</${tag}>`;
const onTask = (kind: string): string =>
  diagram(`<startEvent id="start"/><task id="t"/>${event('boundaryEvent', kind, 'attachedToRef="t"')}`);
const each = (kinds: string, name: string, xml: (kind: string) => string): [string, string, string][] =>
  kinds.split(' ').map((kind) => [`${kind} ${name}`, xml(kind), 'x']);

const split = `<task id="a"/><task id="b"/>${flow('x', 'a')}${flow('x', 'b')}`;
const ELEMENTS: [name: string, xml: string, id: string][] = [
  ['process', leadingTo('<task id="x"/>'), 'p'],
  ['flow', leadingTo(`<task id="x"/>${split}`), 'x-a'],
  ...each('task serviceTask sendTask userTask receiveTask scriptTask businessRuleTask callActivity', '', (tag) =>
    leadingTo(`<${tag} id="x"/>`),
  ),
  ...each('subProcess transaction adHocSubProcess', '', (tag) => leadingTo(`<${tag} id="x"><task id="in"/></${tag}>`)),
  ...each('exclusive inclusive parallel', 'gateway', (kind) => leadingTo(`<${kind}Gateway id="x"/>${split}`)),
  ['plain start', diagram(event('startEvent', '')), 'x'],
  ['plain end', leadingTo(event('endEvent', '')), 'x'],
  ...each('message timer signal conditional', 'start', (kind) => diagram(event('startEvent', kind))),
  ...each('message timer', 'catch', (kind) => leadingTo(event('intermediateCatchEvent', kind))),
  ...each('timer error escalation', 'boundary', onTask),
  ...each('message signal escalation compensate', 'throw', (kind) => leadingTo(event('intermediateThrowEvent', kind))),
  ...each('error terminate', 'end', (kind) => leadingTo(event('endEvent', kind))),
  ...each('message', 'event sub-process', (kind) =>
    diagram(
      `<startEvent id="start"/><subProcess id="s" triggeredByEvent="true">${event('startEvent', kind)}</subProcess>`,
    ),
  ),
];

function sampleFor({ key, control }: Field, serial: number): string {
  if (key === 'retry.coefficient' || key.endsWith('priority') || control.kind === 'count') return '7';
  if (key === 'column.currency') return 'EUR';
  if (key === 'retry.initialInterval') return 'PT5S';
  if (control.kind === 'picks') return control.options[0]?.value ?? '';
  const samples = {
    formula: '=ready',
    duration: 'PT9H',
    deadline: 'P2D',
    date: '2040-01-01T00:00:00Z',
    cycle: 'R/PT1H',
  };
  return (samples as Record<string, string>)[control.kind] ?? `sample${serial}`;
}

/** The values of a field that may bring up other fields. */
function branchesOf({ control, value }: Field): string[] {
  if (control.kind === 'flag') return value === '' ? [String(!control.byDefault)] : [];
  if (control.kind !== 'choice' && control.kind !== 'buttons') return [];
  return control.options.map((option) => option.value).filter((other) => other !== value);
}

const isTyped = ({ control }: Field): boolean => !['flag', 'choice', 'buttons'].includes(control.kind);

function meaningOf({ processes, problems }: BpmnReading): string {
  const plain = (key: string, value: unknown): unknown =>
    key === 'line' ? undefined : value instanceof Map ? [...value] : value;
  return JSON.stringify([processes, problems], plain);
}

/** Gives each list a row, and each empty field a value. `check` is called after each. */
async function fillIn(panel: Panel, check?: (key: string) => Promise<void>): Promise<void> {
  for (let serial = 0; ; serial++) {
    const next = panel
      .settings()
      .find((setting) =>
        setting.kind === 'list'
          ? setting.add && setting.rows.length === 0
          : isTyped(setting) && setting.value === '' && sampleFor(setting, 0) !== '',
      );
    if (!next) return;
    if (serial > 200) throw new Error(`${next.key} does not keep its value.`);
    if (next.kind === 'list') next.add?.(panel.editor);
    else next.write(panel.editor, sampleFor(next, serial));
    // A flow's description is for those who read the diagram.
    if (next.key !== 'documentation') await check?.(next.key);
  }
}

/** Every state that one more choice leads to, each filled in. */
async function explore(xml: string, id: string, visit: (panel: Panel) => void | Promise<void>): Promise<void> {
  const tried = new Set<string>();
  const paths: Record<string, string>[][] = [[]];
  for (const path of paths) {
    const panel = await Panel.on(xml, id);
    for (const choice of path.slice(0, -1)) await fillIn(panel).then(() => panel.set(choice));
    if (path.length > 0) await fillIn(panel);

    let meaning = meaningOf(await panel.read());
    const expectEffect = async (key: string): Promise<void> => {
      const before = meaning;
      meaning = meaningOf(await panel.read());
      expect(meaning !== before, `${key} changes what the engine reads, after ${JSON.stringify(path)}`).toBe(true);
    };
    const last = path.at(-1);
    panel.set(last ?? {});
    if (last) await expectEffect(Object.keys(last).join());
    await fillIn(panel, expectEffect);
    await visit(panel);

    for (const { key } of panel.settings().filter(({ kind }) => kind === 'field')) {
      for (const value of branchesOf(panel.field(key))) {
        if (!tried.has(`${key}=${value}`)) paths.push([...path, { [key]: value }]);
        tried.add(`${key}=${value}`);
      }
    }
  }
}

const PREFIXES = new Map([
  ['http://camunda.org/schema/zeebe/1.0', 'zeebe'],
  ['urn:millrace:bpmn:1', 'millrace'],
]);

/** The reader accepts these and does nothing with them. */
const DESCRIPTIVE = [
  'zeebe:header id',
  'zeebe:input modelerConfigurationTemplate',
  'zeebe:input modelerConfigurationName',
];

/** The panel has a better place for these, and edits them only where a file has them already. */
const WHERE_PRESENT = [
  ['serviceTask', 'zeebe:taskDefinition retries'],
  ['userTask', 'zeebe:formDefinition formKey'],
  ['userTask', 'zeebe:formDefinition externalReference'],
];

describe('the panel and the reader', () => {
  const written = new Set<string>();
  const states = new Map<string, [xml: string, id: string]>();

  it.each(ELEMENTS)('agree on all that can be set on: %s', (_, xml, id) =>
    explore(xml, id, async (panel) => {
      const text = await panel.xml();
      const root = parseXml(text);
      const { problems } = readBpmn(root);
      const faults = problems.filter(({ severity, code }) => severity === 'error' || /^(NO_EFFECT|UNKNOWN)/.test(code));
      // A compensation handler must also be drawn as one.
      if (!panel.element.isForCompensation) expect(faults.map(({ message }) => message)).toEqual([]);
      expect(panel.settings().map(({ key }) => key)).not.toContain('unused');

      for (const { namespace, name, attributes } of root.descendants()) {
        const tag = `${PREFIXES.get(namespace)}:${name}`;
        if (PREFIXES.has(namespace))
          for (const part of ['', ...attributes.map((one) => ` ${one.name}`)]) written.add(tag + part);
      }
      for (const setting of panel.settings()) {
        const takesFormula = setting.kind === 'field' && (setting.orFormula || setting.control.kind === 'formula');
        if (takesFormula && !states.has(setting.key)) states.set(setting.key, [text, panel.element.id!]);
      }
    }),
  );

  it('know the same extension elements and attributes', () => {
    const known = [
      ...[...ZEEBE_USED].map(([name, attributes]) => [`zeebe:${name}`, attributes] as const),
      ...[...MILLRACE_USED].map((name) => [`millrace:${name}`, MILLRACE_ELEMENTS.get(name)!] as const),
    ].flatMap(([tag, attributes]) => [tag, ...[...attributes].map((attribute) => `${tag} ${attribute}`)]);

    expect([...written, ...DESCRIPTIVE, ...WHERE_PRESENT.map(([, name]) => name)].toSorted()).toEqual(known.toSorted());
  });

  it.each(WHERE_PRESENT)('agree on a %s that has %s', async (tag, name) => {
    const [element = '', attribute] = name.split(' ');
    const panel = await Panel.on(leadingTo(`<${tag} id="x">${extensions(`<${element} ${attribute}="4"/>`)}</${tag}>`));
    const key = `${element.replace('zeebe:', '')}.${attribute}`;

    expect(await panel.set({ [key]: '5' }).xml()).toContain(`<${element} ${attribute}="5" />`);
    expect(await panel.set({ [key]: '' }).xml()).not.toContain('extensionElements');
  });

  it('agree on where a formula can stand, and a fault in one is shown at its field', async () => {
    expect(states.size).toBeGreaterThan(40);
    for (const [key, [xml, id]] of states) {
      const panel = (await Panel.on(xml, id)).set({ [key]: '=1 +' });
      const sections = sectionsOf(panel.element);
      const placed = placeProblems(panel.element, sections, (await panel.read()).problems);
      const field = settingsIn(sections.flatMap(({ items }) => items)).findLast((setting) => setting.key === key);

      expect(
        placed.get(field)?.map(({ code }) => code),
        key,
      ).toContain('INVALID_EXPRESSION');
    }
  });
});
