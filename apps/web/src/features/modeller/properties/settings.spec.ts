import { describe, expect, it } from 'vitest';
import { toFormula, toText } from './formulas.ts';
import { sectionsOf } from './settings/index.ts';
import { diagram, extensions, flow, leadingTo, Panel } from './spec-support.ts';

const on = (tag: string, content = '', beside?: string): Promise<Panel> =>
  Panel.on(leadingTo(`<${tag} id="x">${content}</${tag}>`, beside));

const JOB = '<zeebe:taskDefinition type="work"/>';
const HOUR = 3_600_000;

describe('the engine reads as meant', () => {
  it('a job, with its retries, limits, effect, owner and headers', async () => {
    const panel = (await on('serviceTask'))
      .set({ 'taskDefinition.type': 'book', 'retry.maxAttempts': '5', 'retry.initialInterval': 'PT2S' })
      .set({ 'retry.jitter': 'none', 'retry.nonRetryable': 'Declined, Invalid', 'timeouts.scheduleToClose': 'PT1H' })
      .set({ effect: 'true', 'effect.role': 'pivot', 'effect.statusJobType': 'find', 'effect.keyRetention': 'P1D' })
      .set({ 'owner.group': 'logistics', 'owner.remindEvery': 'PT4H', 'jobPriorityDefinition.priority': '-3' })
      .add('header', { 'header.key': 'say', 'header.value': ' <a> & "b"\nc ' });

    expect(await panel.node()).toMatchObject({
      owner: 'logistics',
      remindEveryMs: 4 * HOUR,
      job: {
        type: 'book',
        priority: -3,
        headers: { say: ' <a> & "b"\nc ' },
        retry: { maxAttempts: 5, initialIntervalMs: 2000, jitter: 'none', nonRetryable: ['Declined', 'Invalid'] },
        timeouts: { scheduleToCloseMs: HOUR },
        effect: { role: 'pivot', statusJobType: 'find', keyRetentionMs: 24 * HOUR },
      },
    });
  });

  it('an approval, with its people, form and label', async () => {
    const panel = (await on('userTask'))
      .set({ 'assignmentDefinition.candidateGroups': 'a, b', 'assignmentDefinition.assignee': '=boss' })
      .set({
        'formDefinition.formId': 'f',
        'formDefinition.bindingType': 'versionTag',
        'formDefinition.versionTag': 'v2',
      })
      .set({ approval: 'true', 'approval.evidence': 'amount, payee.iban', 'approval.distinctFrom': 'start' })
      .set({ 'taskSchedule.dueDate': 'P3D', 'priorityDefinition.priority': '80', 'case.title': 'Check' })
      .add('column', { 'column.name': 'Amount', 'column.value': '=amount' });

    expect(await panel.node()).toMatchObject({
      assignment: { candidateGroups: 'a, b', assignee: { source: 'boss' } },
      form: { id: 'f', binding: { kind: 'versionTag', tag: 'v2' } },
      approval: { evidence: ['amount', 'payee.iban'], distinctFrom: ['start'] },
      dueDate: 'P3D',
      priority: 80,
      label: { title: 'Check', columns: [{ name: 'Amount', value: { source: 'amount' } }] },
    });
  });

  it('a call, whose id the standard attribute held', async () => {
    const panel = await Panel.on(leadingTo('<callActivity id="x" calledElement="old"/>'));
    expect(panel.field('calledElement.processId').value).toBe('old');

    panel.set({ 'calledElement.processId': 'ship', 'child.parentClose': 'cancel' });
    expect(await panel.node()).toMatchObject({
      processId: 'ship',
      propagateAllChildVariables: true,
      parentClose: 'cancel',
    });
    expect(await panel.xml()).not.toContain('"old"');

    panel.set({
      'calledElement.propagateAllChildVariables': 'false',
      'calledElement.propagateAllParentVariables': 'false',
    });
    expect(await panel.node()).toMatchObject({ propagateAllChildVariables: false, propagateAllParentVariables: false });
  });

  it('each kind of repetition, with nothing left of the one before', async () => {
    const panel = (await on('task')).set({ repeat: 'parallel', loopCardinality: '=3', 'concurrency.max': '2' });
    expect(await panel.node()).toMatchObject({
      loop: { sequential: false, source: { cardinality: { source: '3' } }, maxActive: 2 },
    });

    panel.set({ repeat: 'sequential', loopCardinality: '', 'loopCharacteristics.inputCollection': '=items' });
    expect(await panel.node()).toMatchObject({
      loop: { sequential: true, source: { collection: { source: 'items' } } },
    });

    panel.set({ repeat: 'loop', loopCondition: '=not(done)', loopMaximum: '9', testBefore: 'true' });
    expect(await panel.node()).toMatchObject({ loop: { kind: 'standardLoop', maximum: 9, testBefore: true } });
    expect(await panel.xml()).not.toContain('extensionElements');
  });

  it('the paths out of a gateway, in the order that they are given', async () => {
    const old = '<conditionExpression language="groovy">a</conditionExpression>';
    const panel = await Panel.on(
      leadingTo(`<exclusiveGateway id="x"/><task id="a"/><task id="b"/>${flow('x', 'a', old)}${flow('x', 'b', old)}`),
    );
    panel.set({ default: 'true' }).list('exclusivePaths').rows[1]?.moveUp?.(panel.editor);
    panel.set({ conditionExpression: '=total > 5' });

    expect((await panel.node())?.outgoing).toMatchObject([
      { targetId: 'b', isDefault: true },
      { targetId: 'a', condition: { source: 'total > 5' } },
    ]);
    expect(await panel.xml()).not.toContain('groovy');
  });

  it('the steps that an ad-hoc sub-process starts, through a change of id', async () => {
    const panel = await on('adHocSubProcess', `<task id="a"/><task id="b"/><task id="c"/>${flow('b', 'c')}`);
    const key = 'adHoc.activeElementsCollection';
    expect(panel.field(key).control).toMatchObject({ options: [{ value: 'a' }, { value: 'b' }] });

    panel
      .set({ [key]: 'a, b' })
      .select('a')
      .set({ id: 'first' })
      .select('x');

    expect(await panel.node()).toMatchObject({ activeElements: { source: '["first", "b"]' } });
    expect(panel.field(key).value).toBe('first, b');
  });

  it('a pair of links, and a timer that a tool left with three elements', async () => {
    const link = (tag: string, id: string): string =>
      `<intermediate${tag}Event id="${id}"><linkEventDefinition/></intermediate${tag}Event>`;
    const timer =
      '<timerEventDefinition><timeDate/><timeDuration>PT1H</timeDuration><timeCycle/></timerEventDefinition>';
    const panel = await Panel.on(
      leadingTo(`${link('Throw', 'x')}${link('Catch', 'y')}<startEvent id="t">${timer}</startEvent>`),
    );
    panel.set({ 'link.name': 'on' }).select('y');
    expect(panel.field('link.name').control).toMatchObject({ suggestions: ['on'] });
    panel.set({ 'link.name': 'on' }).select('t').set({ 'timer.form': 'cycle', timeCycle: '0 0 9 * * *' });

    expect(await panel.node('x')).toMatchObject({ results: [{ kind: 'link', catchId: 'y' }] });
    expect(await panel.node()).toMatchObject({ triggers: [{ form: 'cycle', value: '0 0 9 * * *' }] });
    expect(await panel.xml()).not.toMatch(/timeDate|timeDuration/);
  });

  it('the process of a pool', async () => {
    const pools = '<collaboration id="c"><participant id="pool" processRef="p"/></collaboration>';
    const panel = await Panel.on(diagram('<startEvent id="start"/>', pools), 'pool');
    panel.set({ 'process.id': 'claim', request: 'true', 'request.groups': 'staff', 'versionTag.value': 'v1' });

    const { processes, problems } = await panel.read();
    expect(processes).toMatchObject([{ id: 'claim', versionTag: 'v1', request: { groups: ['staff'] } }]);
    expect(problems).toEqual([]);
  });
});

describe('a message', () => {
  const key = extensions('<zeebe:subscription correlationKey="=orderId"/>');
  const shared = (): Promise<Panel> =>
    Panel.on(
      leadingTo(
        '<receiveTask id="x" messageRef="m"/><receiveTask id="y" messageRef="m"/>',
        `<message id="m" name="Paid">${key}</message>`,
      ),
    );

  it('is renamed for one element only, and is shared again under the same name', async () => {
    const panel = (await shared()).set({ 'message.name': 'Refunded' });
    expect(await panel.node('x')).toMatchObject({ triggers: [{ name: 'Refunded' }] });
    expect(await panel.node('y')).toMatchObject({ triggers: [{ name: 'Paid' }] });

    panel.set({ 'message.name': 'Paid' });
    expect(await panel.node('x')).toMatchObject({ triggers: [{ correlationKey: { source: 'orderId' } }] });
    expect((await panel.xml()).match(/<message /g)).toHaveLength(1);
  });

  it('keeps its key while it has no name, and goes when it has neither', async () => {
    const panel = (await on('receiveTask')).set({ 'subscription.correlationKey': '=id', 'message.name': 'A' });
    expect(panel.set({ 'message.name': '' }).field('subscription.correlationKey').value).toBe('=id');
    expect(await panel.set({ 'subscription.correlationKey': '' }).xml()).not.toContain('message');
  });
});

describe('what is left', () => {
  it('is the file as it was, once every value is cleared', async () => {
    const panel = await on('userTask');
    const before = await panel.xml();
    const values = {
      documentation: 'Why',
      'formDefinition.formId': 'f',
      'taskSchedule.dueDate': 'P1D',
      approval: 'true',
    };
    panel
      .set(values)
      .set({ 'formDefinition.bindingType': 'deployment' })
      .add('input')
      .add('executionListener')
      .add('header');

    panel.set(Object.fromEntries(Object.keys(values).map((name) => [name, ''])));
    for (const list of ['input', 'header', 'executionListener']) panel.list(list).rows[0]?.remove?.(panel.editor);

    expect(await panel.xml()).toBe(before);
  });

  it("has other tools' elements and attributes", async () => {
    const foreign = '<other:hint colour="red">text</other:hint><millrace:owner group="a" other:note="n"/>';
    const panel = (await on('serviceTask', extensions(JOB + foreign))).set({
      'taskDefinition.type': '',
      'owner.group': '',
    });

    expect(await panel.xml()).toMatch(
      /<other:hint colour="red">text<\/other:hint>\s*<millrace:owner other:note="n" \/>/,
    );
    expect(panel.settings().map((setting) => setting.key)).not.toContain('unused');
  });

  it('has nothing of the job when a script takes over', async () => {
    const panel = await on('scriptTask', extensions(`${JOB}<millrace:retry maxAttempts="2"/><millrace:effect/>`));
    expect(panel.set({ 'taskDefinition.type': '' }).field('implementation').value).toBe('job');

    panel.set({ implementation: '', 'script.expression': '=1', 'script.resultVariable': 'one' });
    expect((await panel.read()).problems).toEqual([]);
  });

  it('lists what has no effect, so that it can be removed', async () => {
    const panel = await on(
      'task',
      extensions(`${JOB}<zeebe:properties/><millrace:owner group="a"/><millrace:owner group="b"/>`),
    );
    const { rows } = panel.list('unused');
    expect(rows.map(({ title }) => title)).toEqual(['task definition: work', 'owner: b']);

    for (const { remove } of rows) remove?.(panel.editor);
    expect((await panel.read()).problems).toEqual([]);
  });

  it('is unchanged by a look at any element', async () => {
    const panel = await on('serviceTask');
    const before = await panel.xml();
    for (const id of ['p', 'x', 'start', 'start-x']) sectionsOf(panel.select(id).element);
    expect(await panel.xml()).toBe(before);
  });
});

it('refuses an id that is taken or that XML does not allow, and keeps four eyes on a renamed step', async () => {
  const panel = await on('userTask', extensions('<millrace:approval distinctFrom="start"/>'));
  const { refusal } = panel.select('start').field('id');
  expect(['x', 'p', '', '1st', 'a b'].map((id) => refusal?.(id) !== undefined)).not.toContain(false);
  expect(refusal?.('begin')).toBeUndefined();

  expect(await panel.set({ id: 'begin' }).node('x')).toMatchObject({ approval: { distinctFrom: ['begin'] } });
});

it.each([
  ['assignmentDefinition.assignee', 'ann', '="ann"'],
  ['assignmentDefinition.candidateGroups', 'a, b', '=["a", "b"]'],
  ['priorityDefinition.priority', '80', '=80'],
  ['taskSchedule.dueDate', 'P1D', '="P1D"'],
  ['input.source', 'order.total', '=order.total'],
])('carries %s between text and formula', async (key, text, formula) => {
  const field = (await on('userTask')).add('input').field(key);
  expect([toFormula(field, text), toText(field, formula)]).toEqual([formula, text]);
});
