import type { Problem } from '@millrace/xml';
import { describe, expect, it, vi } from 'vitest';
import { Store } from '../../../shared/store.ts';
import { flow, processWith } from '../diagram/reading/files.fixture.ts';
import type { WorkspaceFile } from '../workspace/files.ts';
import { check } from './check.ts';
import { Checker } from './checker.ts';
import { countOf, wordingOf } from './wording.ts';

const problem = (severity: Problem['severity']): Problem => ({ severity, code: 'CODE', message: 'Mend it.' });
const file = (id: string, content: string, kind: WorkspaceFile['kind'] = 'bpmn') => ({
  id,
  name: id,
  content,
  kind,
  epoch: 0,
});

describe('a checker', () => {
  function checking(...initial: WorkspaceFile[]) {
    const files = new Store<readonly WorkspaceFile[]>(initial);
    const asked: { contents: string[]; resolve: (found: Problem[][]) => void; reject: (error: Error) => void }[] = [];
    const checker = new Checker(
      files,
      (list) =>
        new Promise((resolve, reject) => asked.push({ contents: list.map(({ content }) => content), resolve, reject })),
    );
    return { files, asked, checker, findings: checker.findings.get };
  }

  it('skips the changes that are overtaken, and is current only with the last', async () => {
    const { files, asked, findings } = checking(file('a', '1'));
    files.set([file('a', '2')]);
    files.set([file('a', '3')]);
    asked[0].resolve([[]]);
    await vi.waitFor(() => expect(asked.map(({ contents }) => contents)).toEqual([['1'], ['3']]));
    expect(findings().state).toBe('checking');

    asked[1].resolve([[problem('warning'), problem('error')]]);
    await vi.waitFor(() => expect(findings().state).toBe('current'));
    expect(findings().byFile.get('a')).toEqual([problem('error'), problem('warning')]);
  });

  it('leaves scenarios out', async () => {
    const diagram = file('a', '1');
    const { files, asked, findings } = checking(diagram, file('s', 'x', 'scenario'));
    asked[0].resolve([[]]);
    await vi.waitFor(() => expect(findings().state).toBe('current'));
    files.set([diagram, file('s', 'y', 'scenario')]);
    expect(asked.map(({ contents }) => contents)).toEqual([['1']]);
  });

  it('calls nothing clean if the checks fail, and can try again', async () => {
    const { asked, checker, findings } = checking(file('a', '1'));
    asked[0].reject(new Error('No worker'));
    await vi.waitFor(() => expect(findings()).toEqual({ state: 'failed', failure: 'No worker', byFile: new Map() }));

    checker.retry();
    asked[1].resolve([[]]);
    await vi.waitFor(() => expect(findings()).toEqual({ state: 'current', byFile: new Map([['a', []]]) }));
  });
});

it('checks files together, as a deployment does', () => {
  const content = processWith('<startEvent id="a" />');
  const found = check([file('one', content), file('other', content)], 0);
  expect(found.map((problems) => problems.map(({ code }) => code))).toEqual([[], ['DUPLICATE_DEFINITION']]);
});

it('words mends without XML', () => {
  const steps = `<serviceTask id="a" /><scriptTask id="b" /><businessRuleTask id="c" /><callActivity id="d" />
    <task id="e"><multiInstanceLoopCharacteristics /></task><scriptTask id="f" scriptFormat="groovy" />`;
  const doubts = `<userTask id="a" /><receiveTask id="b" messageRef="m" />${flow('a', 'b')}${flow('b', 'c')}
    <serviceTask id="c"><extensionElements><zeebe:taskDefinition type="x" /><millrace:retry /></extensionElements></serviceTask>`;
  const problems = [steps, doubts]
    .map((body) => processWith(`<startEvent id="s" />${flow('s', 'a')}${body}`, '<message id="m" name="m" />'))
    .flatMap((content) => check([{ name: 'a', content }], 0)[0])
    .filter(({ message }) => message.includes('<'));

  expect(new Set(problems.map(({ code }) => code)).size).toBe(7);
  expect(problems.map((each) => wordingOf(each)).filter((words) => /<|zeebe:/.test(words))).toEqual([]);
  expect(wordingOf(problems[0])).toBe(
    'Service task "a" has no job type, so no worker can ask for it. Give it a job type.',
  );
});

it('calls elements by their names, and leaves what is only spelt like an id', () => {
  const message = 'Service task "pay" has the job type "pay", as has send task "unnamed".';
  expect(wordingOf({ ...problem('warning'), message }, (id) => (id === 'pay' ? 'Pay the\nclaim' : undefined))).toBe(
    'Service task “Pay the claim” has the job type "pay", as has send task "unnamed".',
  );
});

it('counts in words', () => {
  expect(countOf([problem('error'), problem('error'), problem('warning')])).toBe('2 errors, 1 warning');
  expect(countOf([problem('warning')])).toBe('1 warning');
});
