import { MemoryHost } from '@millrace/testing';
import { describe, expect, it } from 'vitest';
import { openWaits, readResources, rightsOn } from '../index.ts';
import {
  call,
  definitions,
  element,
  end,
  job,
  processOf,
  script,
  sequence,
  start,
  tag,
} from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import {
  ann,
  bob,
  cat,
  Office,
  operator,
  person,
  refusalOf,
  standingIn,
  stranger,
  task,
} from '../spec-support/people.ts';
import { millrace } from '../spec-support/stage.ts';

const START = Date.parse('2030-01-01T00:00:00Z');
const DAY = 86_400_000;
const office = (options?: Parameters<typeof task>[1], input = {}): Office =>
  new Office(inLine(task('check', options)), { input });
const ofProcess = (extensions: string): string => tag('extensionElements', {}, extensions);

describe('assignment', () => {
  it('takes text and expressions, in lower case', () => {
    const assignment = { assignee: '=boss', candidateUsers: 'Ann, bob,', candidateGroups: '=["Team-" + team, 7]' };

    expect(office({ assignment }, { boss: ' Cat', team: 'A' }).task()).toMatchObject({
      assignee: 'cat',
      candidateUsers: ['ann', 'bob'],
      candidateGroups: ['team-a', '7'],
    });
  });

  it.each([
    [{ assignee: '=boss' }, 'the assignee of "check"'],
    [{ candidateGroups: '=[boss]' }, 'the candidate groups of "check"'],
    [{ candidateUsers: '=boss' }, 'the candidate users of "check"'],
  ])('parks when %j lacks a variable, and goes on once that is mended', (assignment, what) => {
    const stage = office({ assignment });
    expect(stage.events('IncidentRaised')[0]?.message).toContain(what);
    expect(stage.tasks).toEqual([]);

    stage.resolve({ variables: { boss: 'ann' } });

    expect(stage.tasks).toHaveLength(1);
  });

  it('gives a task that is for no one to its owner', () => {
    const extensions = millrace('owner', { group: 'Treasury' });

    expect(
      office({ assignment: { assignee: '=null', candidateGroups: '=[]' }, extensions }).task().candidateGroups,
    ).toEqual(['treasury']);
    expect(office({ assignment: {} }).task().candidateGroups).toEqual(['operators']);
  });
});

describe('working on a task', () => {
  it('lets one candidate win it, and tells the other who has it', () => {
    const stage = office();
    stage.claim(ann);
    stage.claim(ann);

    expect(() => stage.claim(bob)).toThrow('ann has this task');
    expect(refusalOf(() => stage.decide(bob))).toBe('TASK_CLAIMED');
    expect(refusalOf(() => stage.release(bob))).toBe('TASK_CLAIMED');
    expect(stage.events('TaskAssigned')).toHaveLength(1);

    stage.release(ann);
    stage.decide(bob);
    expect(stage.events('TaskCompleted')).toMatchObject([{ by: { id: 'bob', name: 'BOB' }, revision: 1 }]);
  });

  it('does not exist for a stranger, whatever they try', () => {
    const stage = office();
    const acts = [
      () => stage.claim(stranger),
      () => stage.release(stranger),
      () => stage.decide(stranger),
      () => stage.reassign(stranger, ann),
      () => stage.delegate(stranger, ann),
      () => stage.send({ type: 'ScheduleTask', serial: stage.task().serial, actor: stranger, priority: 1 }),
    ];

    expect(new Set(acts.map(refusalOf))).toEqual(new Set(['TASK_NOT_FOUND']));
    expect(Object.values(rightsOn(stage.task(), stranger))).not.toContain(true);
  });

  it('lets a supervisor hand it to anyone, but not decide', () => {
    const stage = office();
    expect(refusalOf(() => stage.decide(operator))).toBe('FORBIDDEN');
    expect(refusalOf(() => stage.reassign(ann, stranger))).toBe('FORBIDDEN');

    stage.reassign(operator, stranger);
    stage.decide(stranger);

    expect(stage.ending).toBe('completed');
  });

  it('is never released to no one', () => {
    const stage = office({ assignment: { assignee: 'ann' } });

    expect([ann, operator].map((actor) => refusalOf(() => stage.release(actor)))).toEqual(['FORBIDDEN', 'FORBIDDEN']);
  });

  it('has a delegate decide for the delegator, or give it back', () => {
    const stage = office();
    stage.delegate(ann, stranger);
    expect(refusalOf(() => stage.delegate(stranger, bob))).toBe('FORBIDDEN');
    expect(refusalOf(() => stage.decide(ann))).toBe('TASK_CLAIMED');

    stage.release(stranger);
    expect(stage.task()).toMatchObject({ assignee: 'ann' });
    expect(rightsOn(stage.task(), stranger).see).toBe(false);

    stage.delegate(ann, stranger);
    stage.decide(stranger);
    expect(stage.events('TaskCompleted')[0]?.by).toEqual({ id: 'sam', name: 'SAM', for: { id: 'ann', name: 'ANN' } });
  });

  it('is open to a substitute only while they stand in', () => {
    const stage = office();
    stage.claim(standingIn(stranger, ann));
    expect(stage.task().assignee).toBe('ann');
    expect(refusalOf(() => stage.decide(stranger))).toBe('TASK_NOT_FOUND');

    stage.decide(standingIn(stranger, ann));

    expect(stage.events('TaskCompleted')[0]?.by).toMatchObject({ id: 'sam', for: { id: 'ann' } });
  });

  it('lets a program complete it, whoever holds it', () => {
    const stage = office();
    stage.claim(ann);
    stage.decide({ ...person('key:7'), isProgram: true });

    expect(stage.events('TaskCompleted')[0]?.by?.id).toBe('key:7');
  });
});

describe('dates and priority', () => {
  const extensions =
    tag('zeebe:taskSchedule', { dueDate: '=now() + duration("P2D")', followUpDate: 'P1D' }) +
    tag('zeebe:priorityDefinition', { priority: '=urgency' });
  const fallen = (stage: Office): string[] => stage.events('TaskFellDue').map(({ date }) => date);

  it('fall due once each', () => {
    const stage = office({ extensions }, { urgency: 80 });
    expect(stage.task()).toMatchObject({ priority: 80, dueAt: START + 2 * DAY, followUpAt: START + DAY });

    stage.advance('P3D');
    stage.send({ type: 'ScheduleTask', serial: stage.task().serial, actor: ann, priority: 5 });
    stage.advance('P3D');

    expect(fallen(stage)).toEqual(['followUp', 'due']);
    expect(stage.task()).toMatchObject({ priority: 5, dueAt: START + 2 * DAY });
  });

  it('can be moved and removed', () => {
    const stage = office({ extensions }, { urgency: 80 });
    stage.send({
      type: 'ScheduleTask',
      serial: stage.task().serial,
      actor: operator,
      dueAt: START + 5 * DAY,
      followUpAt: null,
    });

    stage.advance('P4D');
    expect(fallen(stage)).toEqual([]);
    expect(stage.task()).not.toHaveProperty('followUpAt');
    stage.advance('P1D');
    expect(fallen(stage)).toEqual(['due']);
  });

  it.each(['complete', 'cancel'])('leave no timer after a %s', (how) => {
    const stage = new Office(inLine(task('check', { extensions }), job('next')), { input: { urgency: 1 } });
    if (how === 'cancel') stage.send({ type: 'Cancel' });
    else stage.decide(ann);

    expect(openWaits(stage.state, 'timer')).toEqual([]);
  });

  it('must be in range', () => {
    const stage = office();

    expect(office({ extensions }, { urgency: 101 }).incidents).toEqual(['WRONG_TYPE']);
    expect(office({ extensions: tag('zeebe:taskSchedule', { dueDate: '="soon"' }) }).incidents).toEqual(['WRONG_TYPE']);
    expect(refusalOf(() => stage.send({ type: 'ScheduleTask', serial: 1, actor: ann, dueAt: 1e18 }))).toBe(
      'INVALID_SCHEDULE',
    );
  });
});

describe('forms', () => {
  const form = (versionTag: string, components: object[] = []): { name: string; content: string } => ({
    name: 'f.form',
    content: JSON.stringify({ id: 'f', type: 'default', versionTag, components }),
  });
  const diagram = (binding: Record<string, string>): { name: string; content: string } => ({
    name: 'main.bpmn',
    content: definitions(
      processOf(
        'main',
        inLine(task('check', { extensions: tag('zeebe:formDefinition', { formId: 'f', ...binding }) })),
      ),
    ),
  });

  it.each([
    [{ bindingType: 'deployment' }, 'f:1'],
    [{ bindingType: 'versionTag', versionTag: 'b' }, 'f:2'],
    [{}, 'f:3'],
  ])('are bound by %j when the task is created, for good', (binding, key) => {
    const host = new MemoryHost();
    for (const files of [[diagram(binding), form('a')], [form('b')], [form('c')]]) host.deploy(files);
    const { state } = host.start('main');
    host.deploy([form('d')]);

    expect(openWaits(state, 'task')[0]?.form).toEqual({ key, id: 'f' });
  });

  it('park the task until they are deployed', () => {
    const stage = office({ extensions: tag('zeebe:formDefinition', { formId: 'f' }) });
    expect(stage.incidents).toEqual(['FORM_NOT_FOUND']);

    stage.host.deploy([form('a')]);
    stage.resolve();

    expect(stage.task().form?.id).toBe('f');
  });

  it('are checked on deployment', () => {
    const broken = form('a', [{ type: 'textfield', key: 'a', conditional: { hide: '=a ==' } }]);
    const embedded = ofProcess(tag('zeebe:userTaskForm', { id: 'e' }, broken.content));
    const shows = task('check', { extensions: tag('zeebe:formDefinition', { formKey: 'camunda-forms:bpmn:e' }) });
    const codesOf = (file: typeof broken): string[] =>
      readResources([file], 0).flatMap(({ problems }) => problems.map(({ code }) => code));

    expect(codesOf(broken)).toHaveLength(1);
    expect(codesOf({ name: 'e.bpmn', content: definitions(processOf('main', embedded + inLine(shows))) })).toContain(
      codesOf(broken)[0],
    );
    expect(codesOf(diagram({ bindingType: 'deployment' }))).toContain('TARGET_NOT_IN_DEPLOYMENT');
  });
});

describe('labels', () => {
  const label = ofProcess(
    millrace('case', { title: '="Invoice " + number' }) +
      millrace('column', { name: 'Amount', value: '=amount' }) +
      millrace('column', { name: 'Note', value: '=assert(note, note != null)' }),
  );
  const input = { number: '7', amount: 5 };

  it('follow the variables, and are blank where they fail', () => {
    const stage = new Office(
      label + inLine(task('check', { extensions: millrace('column', { name: 'Twice', value: '=amount * 2' }) })),
      { input },
    );
    expect(stage.task()).toMatchObject({
      title: 'Invoice 7',
      columns: [{ value: 5 }, { value: null }, { name: 'Twice', value: 10 }],
    });

    stage.set({ other: 1 });
    stage.set({ amount: 6, note: 'x'.repeat(5000) });

    expect(stage.task().columns?.map(({ value }) => value)).toEqual([6, `${'x'.repeat(200)}…`, 12]);
    expect(stage.state.case?.columns).toHaveLength(2);
    expect([stage.events('CaseLabeled').length, stage.events('TaskRelabeled').length]).toEqual([2, 1]);
  });

  it('give a number the currency that the case names, if it is a code', () => {
    const money = ofProcess(millrace('column', { name: 'Amount', value: '=amount', currency: '=currency' }));
    const stage = new Office(money + inLine(task('check')), { input: { amount: 5, currency: 'eur' } });
    expect(stage.task().columns).toEqual([{ name: 'Amount', value: 5, currency: 'EUR' }]);

    stage.set({ currency: 'euros' });
    expect(stage.task().columns).toEqual([{ name: 'Amount', value: 5 }]);
  });

  it('are there for an instance that has no task', () => {
    expect(new Office(label + inLine(job('work')), { input }).state.case?.title).toBe('Invoice 7');
    expect(new Office(label + inLine(), { input }).state.case?.title).toBe('Invoice 7');
  });

  it.each([
    [{ result: '="Paid " + string(amount)' }, 'Paid 5'],
    [{}, 'Refunded'],
  ])('give a request with %j its result', (request, result) => {
    const flow = sequence(start('start'), task('check'), end('end', '', { attributes: { name: 'Refunded' } }));
    const stage = new Office(ofProcess(millrace('request', request)) + flow, { input });
    expect(stage.state.case).toBeUndefined();

    stage.decide(ann);

    expect(stage.state.case).toEqual({ result });
  });
});

describe('the facts in expressions', () => {
  const starter = { id: 'sam', name: 'Sam' };
  const forged = { millrace: { startedBy: 'eve', completedBy: { check: 'eve' } }, 'millrace.startedBy': 'eve' };

  it('say who started and who completed, whatever the variables claim', () => {
    const facts = '[millrace.startedBy, millrace.startedByName, millrace.completedBy.check]';
    const stage = new Office(inLine(task('check'), script('read', 'facts', facts)), { starter, input: forged });

    stage.decide(ann, forged);

    expect(stage.variables.facts).toEqual(['sam', 'Sam', 'ann']);
    expect(stage.host.query(stage.of('main'), 'millrace.startedBy')).toBe('sam');
  });

  it('are no variables, and reach a called process', () => {
    const child = processOf('child', inLine(task('answer', { assignment: { assignee: '=millrace.startedBy' } })));
    const stage = new Office(inLine(call('call', 'child')), { starter, others: [child] });

    expect(openWaits(stage.of('child').state, 'task')[0]?.assignee).toBe('sam');
    expect(stage.variables).toEqual({});
  });

  it("are each iteration's own", () => {
    const steps = sequence(
      start('s'),
      task('first'),
      task('second'),
      script('read', 'result', 'millrace.completedBy.first'),
    );
    const stage = new Office(inLine(element('subProcess', 'each', { each: { count: '2', into: 'all' } }, steps)));

    for (const [actor, step] of [
      [ann, 'first'],
      [bob, 'first'],
      [cat, 'second'],
      [cat, 'second'],
    ] as const)
      stage.decide(actor, {}, step);

    expect(stage.variables.all).toEqual(['ann', 'bob']);
  });
});
