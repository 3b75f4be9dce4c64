import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '@millrace/xml';
import { describe, expect, it } from 'vitest';
import { kindOf } from '../workspace/files.ts';
import type { Change } from './changes.ts';
import { compareFiles } from './compare-files.ts';
import { sentenceOf } from './sentences.ts';

const ROOT = join(import.meta.dirname, '../../../../../..');
const CORPUS = join(ROOT, '../shared/corpus');

const file = (name: string, content: string, id?: string) => ({ id, name, kind: kindOf(name), content });
const example = (name: string) => readFileSync(join(ROOT, 'processes/expense-approval', name), 'utf8');

const lines = (changes: Change[] = []) =>
  changes.flatMap(({ kind, title, details }) => {
    const sentences = details.map((detail) => sentenceOf(detail, kind));
    return kind === 'changed'
      ? sentences.map((each) => `${title}: ${each}`)
      : [`${kind} ${[title, ...sentences].join('; ')}`];
  });

function compare(name: string, before: string, after: string) {
  const [result] = compareFiles([file(name, before)], [file(name, after)]);
  expect(result?.unreadable).toBeUndefined();
  return { changes: lines(result?.changes), layout: lines(result?.layout), all: result?.changes ?? [] };
}

function edited(name: string, before: string, ...edits: [string | RegExp, string][]) {
  const after = edits.reduce((text, [from, to]) => {
    expect(text).toMatch(from);
    return text.replace(from, to);
  }, before);
  return compare(name, before, after);
}

const BPMN = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:z="http://camunda.org/schema/zeebe/1.0"
    xmlns:m="urn:millrace:bpmn:1" xmlns:c="http://camunda.org/schema/1.0/bpmn" xmlns:di="http://www.omg.org/spec/BPMN/20100524/DI"
    xmlns:dc="http://www.omg.org/spec/DD/20100524/DC" id="d" exporter="A">
  <message id="paid" name="Paid" />
  <process id="order" name="Order">
    <exclusiveGateway id="large" name="Large?" />
    <serviceTask id="book" name="Book courier"><extensionElements>
      <z:taskDefinition type="book" retries="3" />
      <z:taskHeaders><z:header key="a" value="1" /><z:header key="b" value="2" /></z:taskHeaders>
      <z:ioMapping><z:input source="=1" target="x" /><z:input source="=x" target="y" /></z:ioMapping>
    </extensionElements></serviceTask>
    <boundaryEvent id="late" name="Late" attachedToRef="book"><timerEventDefinition id="t"><timeDuration>PT1H</timeDuration></timerEventDefinition></boundaryEvent>
    <receiveTask id="wait" name="Await payment" messageRef="paid" />
    <endEvent id="done" name="Done" />
    <sequenceFlow id="yes" sourceRef="large" targetRef="book"><conditionExpression>=total > 100 and note = "a b"</conditionExpression></sequenceFlow>
    <sequenceFlow id="no" sourceRef="large" targetRef="wait" />
  </process>
  <di:BPMNDiagram><di:BPMNPlane><di:BPMNShape bpmnElement="book"><dc:Bounds x="1" y="2" width="100" height="80" /></di:BPMNShape></di:BPMNPlane></di:BPMNDiagram>
</definitions>`;

describe('diagrams', () => {
  const inTask = (xml: string): [string, string] => ['</extensionElements>', `${xml}</extensionElements>`];

  it.each<[[string | RegExp, string], ...string[]]>([
    [['retries="3"', 'retries="5"'], 'Book courier: attempts 3 → 5'],
    [
      ['> 100', '> 200'],
      'Large? → Book courier: condition =total > 100 and note = "a b" → =total > 200 and note = "a b"',
    ],
    [
      ['"a b"', '"a  b"'],
      'Large? → Book courier: condition =total > 100 and note = "a b" → =total > 100 and note = "a  b"',
    ],
    [['targetRef="wait"', 'targetRef="done"'], 'Large? → Done: now goes to Done, not Await payment'],
    [[/serviceTask/g, 'sendTask'], 'Book courier: type service task → send task'],
    [
      ['name="Done" />', 'name="Done"><terminateEventDefinition /></endEvent>'],
      'Done: type end event → terminate end event',
    ],
    [['attachedToRef', 'cancelActivity="0" attachedToRef'], 'Late: interrupts yes → no'],
    [['PT1H', 'PT2H'], 'Late: waits for PT1H → PT2H'],
    [['value="2"', 'value="2 "'], 'Book courier: header b 2 → 2 '],
    [['<z:header key="a" value="1" />', ''], 'Book courier: header a removed, was 1'],
    [[/(<z:input [^>]*>)(<z:input [^>]*>)/, '$2$1'], 'Book courier: order of inputs x, y → y, x'],
    [inTask('<m:effect role="pivot" />'), 'Book courier: role in the saga set to pivot'],
    [inTask('<m:approval />'), 'Book courier: approval added'],
    [inTask('<m:future soon="1" />'), 'Book courier: future › soon set to 1'],
    [
      inTask('<c:inputOutput><c:inputParameter name="url">x</c:inputParameter></c:inputOutput>'),
      'Book courier: camunda:inputOutput › camunda:inputParameter url set to x',
    ],
    [inTask('<c:draft><task name="Later" /></c:draft>'), 'Book courier: camunda:draft › task › name set to Later'],
    [['id="book"', 'id="book" c:asyncBefore="true"'], 'Book courier: camunda:asyncBefore set to true'],
    [
      ['</serviceTask>', '<multiInstanceLoopCharacteristics /></serviceTask>'],
      'Book courier: runs for each item added',
    ],
    [[/"book"(?! retries)/g, '"ship"'], 'Book courier: id book → ship'],
    [['id="order"', 'id="sale"'], 'Order: id order → sale'],
    [
      [/(<sequenceFlow id="yes".*)\s*(<sequenceFlow id="no".*)/, '$2$1'],
      'Large? → Await payment: place in the order of checking 2 → 1',
    ],
    [
      [/<endEvent.*/, '<subProcess id="sub" name="Wrap up">$&</subProcess>'],
      'added Wrap up',
      'Done: inside Order → Wrap up',
    ],
    [[/<boundaryEvent.*/, ''], 'removed Late; attached to Book courier; waits for PT1H'],
  ])('words %j', (edit, ...expected) => {
    expect(edited('a.bpmn', BPMN, edit).changes).toEqual(expected);
  });

  it('is indifferent to formatting, prefixes, stated defaults and order that means nothing', () => {
    const result = edited(
      'a.bpmn',
      BPMN,
      [/\bz:/g, 'zeebe:'],
      ['xmlns:z=', 'xmlns:zeebe='],
      ['type="book" retries="3"', "retries='3' type='book'"],
      [/(<zeebe:header [^>]*>)(<zeebe:header [^>]*>)/, '$2<!-- swapped -->$1'],
      [/(<receiveTask.*)\s*(<endEvent.*)/, '$2$1'],
      ['=total > 100 and', '<![CDATA[= total > 100]]>\n   and'],
      ['attachedToRef', 'cancelActivity="1" attachedToRef'],
      ['id="t"', 'id="other"'],
      ['name="Done" />', 'name="Done"><extensionElements /><incoming>yes</incoming></endEvent>'],
      ['x="1"', 'x="1.0"'],
    );
    expect(result).toMatchObject({ changes: [], layout: [] });
  });

  it('keeps layout apart', () => {
    expect(edited('a.bpmn', BPMN, ['x="1"', 'x="9"'], ['exporter="A"', 'exporter="B"'])).toMatchObject({
      changes: [],
      layout: ['Book courier: position 1, 2 → 9, 2', 'The file: saved with A → B'],
    });
  });

  it('shows a change of a message at the elements that use it', () => {
    expect(edited('a.bpmn', BPMN, ['name="Paid"', 'name="Settled"']).all).toMatchObject([
      { title: 'Settled', type: 'message', shownAt: { before: ['wait'], after: ['wait'] } },
    ]);
  });

  it('cuts a long value down to where it differs', () => {
    const long = 'x'.repeat(1000);
    const [line] = compare('a.bpmn', BPMN.replace('PT1H', `${long}A`), BPMN.replace('PT1H', `${long}B`)).changes;
    expect(line).toMatch(/^Late: waits for …x{40}A → …x{40}B$/);
  });
});

describe('decisions', () => {
  const dmn = example('expense-policy.dmn');
  const swap: [RegExp, string] = [/(<rule id="no-amount">[^]*?<\/rule>)([^]*<\/rule>)/, '$2$1'];

  it('names the rule and the cell', () => {
    expect(edited('a.dmn', dmn, ['&lt;= 2000', '&lt;= 3000'], ['"finance"', '"board"']).changes).toEqual([
      'Expense policy, rule 4: when Amount <= 2000 → <= 3000',
      'Expense policy, rule 5: then Reviewers "finance" → "board"',
    ]);
  });

  it('lists only the rule that moved, and only where the hit policy cares', () => {
    const moved = ['Expense policy, rule 5: place 1 → 5'];
    expect(edited('a.dmn', dmn, swap).changes).toEqual(moved);
    expect(edited('a.dmn', dmn.replace('FIRST', 'ANY'), swap)).toMatchObject({ changes: [], layout: moved });
    expect(edited('a.dmn', dmn, [' hitPolicy="FIRST"', '']).changes).toEqual([
      'Expense policy: hit policy FIRST → UNIQUE',
    ]);
  });

  it('follows cells when a column comes before theirs', () => {
    const column = '<input id="new" label="Country"><inputExpression><text>country</text></inputExpression></input>';
    const { changes } = edited(
      'a.dmn',
      dmn,
      ['<input id="amount', `${column}$&`],
      [/<rule [^>]*>/g, '$&<inputEntry />'],
    );
    expect(changes).toEqual(['added Expense policy, column Country; expression country']);
  });

  it('pairs rules without ids by what they say', () => {
    const { changes } = edited('a.dmn', dmn.replaceAll(/<rule [^>]*>/g, '<rule>'), [/<rule>[^]*?<\/rule>/, '']);
    expect(changes).toEqual([
      expect.stringMatching(/^removed Expense policy, rule 1; when Amount <= 0; then Route "refuse"/),
    ]);
  });

  it('follows a rule that is given an id and changed at once', () => {
    const { changes } = compare('a.dmn', dmn.replaceAll(/<rule [^>]*>/g, '<rule>'), dmn.replace('2000', '3000'));
    expect(changes).toEqual(['Expense policy, rule 4: when Amount <= 2000 → <= 3000']);
  });

  it('sees a new requirement, but not a new version of DMN', () => {
    const requirement = '<informationRequirement><requiredInput href="#claim" /></informationRequirement>';
    const { changes } = edited(
      'a.dmn',
      dmn,
      ['20191111/MODEL', '20230324/MODEL'],
      ['<decisionTable', `${requirement}$&`],
      ['</decision>', '$&<inputData id="claim" name="Claim" />'],
    );
    expect(changes).toEqual(['Expense policy: link from Claim added', 'added Claim']);
  });
});

describe('forms', () => {
  const form = example('expense-claim.form');

  it('goes by field', () => {
    const { changes } = edited(
      'a.form',
      form,
      ['"maxLength": 100', '"maxLength": "100"'],
      ['"min": 0.01', '"min": 5'],
      ['"Meals"', '"Food"'],
      ['"checkbox"', '"textfield"'],
      ['"components": [', '$& { "type": "number", "key": "days", "label": "Days" },'],
    );
    expect(changes).toEqual([
      'added Days; variable days',
      'What was it for?: maximum length 100 → "100"',
      'Amount: minimum 0.01 → 5',
      'Category: option meals Meals → Food',
      'I have a receipt: type checkbox → text field',
    ]);
  });

  it('ignores what an editor fills in', () => {
    const filled = '"layout": { "row": "Row_1", "columns": null }, "properties": {}, "readonly": false, $&';
    const result = edited('a.form', form, ['"id": "purpose-field"', filled], [/amount-row/g, 'Row_2']);
    expect(result).toMatchObject({ changes: [], layout: [] });
  });
});

describe('scenarios', () => {
  const scenario = `name: a
deploy: [a.bpmn]
steps:
  - start: { process: a, variables: { total: 40 } }
  - complete: { element: pay }
  - expect: { active: [x, y] }
`;

  it('goes by step', () => {
    const { changes } = edited(
      'a.yaml',
      scenario,
      ['40', '50'],
      ['[a.bpmn]', '[../a.bpmn] # moved'],
      ['[x, y]', '[y, x]'],
      ['  - complete', '  - expect: { active: [x, y] }\n  - advance: PT1H\n$&'],
    );
    expect(changes).toEqual([
      'Step 1: start a: variables › total 40 → 50',
      'added Step 2: expect; active x, y',
      'added Step 3: advance; advance PT1H',
    ]);
  });
});

describe('sets of files', () => {
  it('tells added, removed and renamed files, and leaves out the same', () => {
    const before = [file('same.bpmn', BPMN), file('old.form', '{}', '1'), file('gone.yaml', 'name: a')];
    const after = [file('same.bpmn', BPMN), file('new.form', '{}', '1'), file('more.form', '{ "id": "more" }')];
    expect(compareFiles(before, after).map((each) => [each.kind, each.before?.name, each.after?.name])).toEqual([
      ['changed', 'old.form', 'new.form'],
      ['added', undefined, 'more.form'],
      ['removed', 'gone.yaml', undefined],
    ]);
  });

  it('compares the lines of a file that cannot be read', () => {
    const [result] = compareFiles([file('a.bpmn', '<a>\n<b/>\n</a>')], [file('a.bpmn', '<a>\n<b>\n</a>')]);
    expect(result?.unreadable).toContain('not well-formed');
    expect(lines(result?.changes)).toEqual(['From line 2: text <b/> → <b>']);
  });
});

/** Spoils each value and each text in turn. Ids that nothing names, lists that repeat the flows, and layout are spared. */
function unnoticedIn(name: string, content: string, most: number): string[] {
  const model = content.replace(/<!--[^]*?-->|<(\w+:)?(BPMNDiagram|DMNDI)\b[^]*<\/\1\2>/g, '');
  const spots = [...model.matchAll(/<([\w:]+)[^<>]*>[^<>]*[^\s<>](?=\s*<\/)|\s([\w:]+)="[^"]*(?=")/g)].filter(
    ([, element = '', attribute = '']) =>
      !/(incoming|outgoing)$/.test(element) && !/^(id$|xmlns|xsi:type|version|encoding)/.test(attribute),
  );
  const step = Math.ceil(spots.length / most);
  return spots.flatMap(({ 0: text, index }, number) => {
    if (number % step !== 0) return [];
    const end = index + text.length;
    const [result] = compareFiles([file(name, model)], [file(name, `${model.slice(0, end)}7${model.slice(end)}`)]);
    return result && result.changes.length + result.layout.length > 0 ? [] : [`${name}: ${text.slice(0, 80)}`];
  });
}

const modelsIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.(bpmn|dmn)$/.test(path))
    .sort()
    .map((path) => join(folder, path));

describe('no change goes unlisted', () => {
  it('in the examples', () => {
    const paths = modelsIn(join(ROOT, 'processes'));
    expect(paths.length).toBeGreaterThan(5);
    expect(paths.flatMap((path) => unnoticedIn(path, readFileSync(path, 'utf8'), 60))).toEqual([]);
  });

  it.skipIf(!existsSync(CORPUS))("in other tools' files", () => {
    const paths = ['camunda7', 'camunda8', 'flowable', 'dmn-tck'].flatMap((folder) => {
      const all = modelsIn(join(CORPUS, folder));
      return all.filter((_, index) => index % Math.ceil(all.length / 15) === 0);
    });
    expect(paths.flatMap((path) => unnoticedIn(path, decodeText(readFileSync(path)), 10))).toEqual([]);
  });
});
