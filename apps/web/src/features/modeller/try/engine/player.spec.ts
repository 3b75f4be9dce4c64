import {
  adHoc,
  boundary,
  call,
  catching,
  decision,
  decisionFile,
  definitions,
  element,
  end,
  flow,
  flows,
} from '@millrace/engine/diagrams';
import {
  gateway,
  job,
  on,
  processOf,
  script,
  sequence,
  start,
  tag,
  throwing,
  undoneBy,
} from '@millrace/engine/diagrams';
import { describe, expect, it } from 'vitest';
import { isoDuration } from '../durations.ts';
import { someoneFor } from '../offers/people.ts';
import { diagram, Trial } from '../trial.fixture.ts';

const STEPS = sequence(start('start'), job('a'), job('b'), end('end'));

describe('a run', () => {
  it('steps backwards to exactly where it was', async () => {
    const trial = await Trial.of(diagram(STEPS));
    const started = structuredClone(await trial.start({ total: 1 }));
    await trial.complete('a', { total: 2 });
    expect(trial.snapshot.instances).toMatchObject([{ variables: { total: 2 }, changed: ['total'] }]);
    expect(trial.snapshot.sheets).toMatchObject([{ tokens: new Map([['b', 1]]), trips: [{ flowId: 'a-b', wave: 0 }] }]);

    expect(await trial.back()).toEqual(started);
  });

  it('is replayed on a changed diagram as far as it fits', async () => {
    const trial = await Trial.of(diagram(STEPS));
    await trial.start();
    await trial.complete('a');
    await trial.complete('b');

    const changed = await trial.playOn(diagram(sequence(start('start'), job('a'), job('c'), job('b'), end('end'))));

    expect(changed).toMatchObject({
      played: 2,
      misfit: { message: '"b" has no open job or task.' },
      offers: [{ elementId: 'c' }],
    });
    expect(await trial.playOn(diagram(STEPS))).toMatchObject({ played: 3, instances: [{ status: 'completed' }] });
  });

  it('needs only the files that the diagram uses, and names their errors', async () => {
    const broken = (id: string): string =>
      definitions(processOf(id, sequence(start('s'), element('serviceTask', 'untyped'))));
    const calling = (id: string): Record<string, string> =>
      diagram(sequence(start('start'), call('call', id), decision('rate', 'rate', 'r')));

    const unrelated = await Trial.of({ ...calling('absent'), 'draft.bpmn': broken('draft'), 'junk.form': '{' });
    const called = await Trial.of({ ...calling('draft'), 'draft.bpmn': broken('draft') });

    expect(unrelated.snapshot).toMatchObject({
      faults: [],
      missing: [{ id: 'absent' }, { what: 'decision', id: 'rate' }],
    });
    expect(called.snapshot).toMatchObject({ faults: [{ file: 'draft.bpmn', elementId: 'untyped' }], starts: [] });
  });

  it('follows a token into a called process, and offers the errors that its caller catches', async () => {
    const trial = await Trial.of({
      ...diagram(sequence(start('start'), call('call', 'child')) + boundary('refused', 'call', on.error('Refused'))),
      'child.bpmn': definitions(processOf('child', sequence(start('begin'), job('inner')))),
    });

    const { sheets, offers } = await trial.start();

    expect(sheets.map(({ file, tokens }) => [file, [...tokens.keys()]])).toEqual([
      ['p.bpmn', ['call']],
      ['child.bpmn', ['inner']],
    ]);
    expect(offers).toMatchObject([{ file: 'child.bpmn', errors: [{ code: 'Refused' }] }]);
  });

  it('tells which paths and rules were chosen, and what was undone', async () => {
    const trial = await Trial.of({
      ...diagram(
        sequence(start('start'), job('book'), decision('rate', 'rate', 'fee'), gateway('exclusive', 'dear', 'kept')) +
          [
            throwing('undo', on.compensation()),
            end('kept'),
            flow('dear', 'undo', 'fee > 5'),
            flow('dear', 'kept'),
          ].join('') +
          undoneBy('book', job('unbook')),
      ),
      'rate.dmn': decisionFile('rate', 'amount * 2'),
    });
    await trial.start({ amount: 3 });

    const { chapters, offers } = await trial.complete('book');

    expect(chapters[1]?.happenings).toMatchObject([
      { kind: 'decided', decisions: [{ result: 6 }] },
      { kind: 'tested', conditions: [{ result: true }], taken: ['undo'] },
      { kind: 'undoing', elementId: 'book' },
    ]);
    expect(offers).toMatchObject([{ elementId: 'unbook', undoes: 'book' }]);
    expect((await trial.complete('unbook')).sheets[0]?.undone).toEqual(new Set(['book']));
  });

  it('finds someone whom four eyes allow, and leaves the run as it was after a refusal', async () => {
    const approval = (id: string, distinctFrom: string): string =>
      element('userTask', id, {
        extensions:
          tag('zeebe:assignmentDefinition', { candidateGroups: 'finance' }) +
          tag('millrace:approval', { distinctFrom }),
      });
    const trial = await Trial.of(
      diagram(sequence(start('start'), approval('first', 'start'), approval('second', 'first'))),
    );
    await trial.make({ kind: 'start', process: 'p', variables: {}, by: 'requester' });
    await trial.complete('first');

    const person = { by: 'finance-member', groups: ['finance'] };
    const refused = await trial.attempt({ kind: 'complete', element: 'second', variables: {}, person });

    expect(refused).toMatchObject({ played: 2, misfit: { code: 'FOUR_EYES' } });
    expect(someoneFor(trial.offer('task', 'second'))).toBe('finance-member-2');
    expect((await trial.complete('second')).instances).toMatchObject([{ status: 'completed' }]);
  });

  it('knows an event without a label by the step that it is on', async () => {
    const review = element('userTask', 'review', { attributes: { name: 'Review' } });
    const trial = await Trial.of(diagram(sequence(start('start'), review) + boundary('e1', 'review', on.timer('P1D'))));

    await trial.start();

    expect(trial.offer('timer', 'e1').name).toBe('Review');
  });

  it('starts the steps of an ad-hoc sub-process', async () => {
    const trial = await Trial.of(
      diagram(sequence(start('start'), adHoc('any', '[]', 'done = true', {}, job('x'), job('y')))),
    );
    await trial.start({ done: false });
    expect(trial.offer('adHoc', 'any').steps.map(({ id }) => id)).toEqual(['x', 'y']);

    await trial.make({ kind: 'activate', element: 'y' });

    expect((await trial.complete('y', { done: true })).instances).toMatchObject([{ status: 'completed' }]);
  });
});

describe('every kind of start event', () => {
  it.each([
    ['message', on.message('go')],
    ['signal', on.signal('go')],
    ['timer', on.timer('R/PT36H', 'Cycle')],
    ['plain', on.condition('ready = true')],
  ])('%s', async (kind, definition) => {
    const trial = await Trial.of(diagram(sequence(start('start', definition), job('a'))));
    const { starts, now } = trial.snapshot;
    const [way] = starts;
    expect(starts).toMatchObject([{ kind }]);

    if (way?.kind === 'message')
      await trial.make({ kind: 'publish', message: way.message, key: '', ttl: 'PT0S', variables: {} });
    if (way?.kind === 'signal') await trial.make({ kind: 'broadcast', signal: way.signal, variables: {} });
    if (way?.kind === 'timer') await trial.make({ kind: 'advance', duration: isoDuration(way.dueAt - now) });
    if (way?.kind === 'plain') await trial.start({ ready: true });

    expect(trial.snapshot.offers).toMatchObject([{ elementId: 'a' }]);
    expect(await trial.saved()).toContain('active: [a]');
  });
});

describe('a run without end', () => {
  const round = (condition: string): string =>
    [start('start'), job('a'), script('count', 'n', 'n + 1'), gateway('exclusive', 'again', 'end'), end('end')].join(
      '',
    ) +
    flows('start a count again end') +
    flow('again', 'count', condition);

  it('is taken back, with the loop named', async () => {
    const trial = await Trial.of(diagram(round('n > 0')));
    await trial.start({ n: 0 });

    const snapshot = await trial.attempt({ kind: 'complete', element: 'a', variables: {} });

    expect(snapshot).toMatchObject({ played: 1, misfit: { loop: ['count', 'again'] }, offers: [{ elementId: 'a' }] });
  });

  it('is not one that goes round a thousand times', async () => {
    const trial = await Trial.of(diagram(round('n < 1000')));
    await trial.start({ n: 0 });

    const { instances, chapters } = await trial.complete('a');

    expect(instances).toMatchObject([{ status: 'completed', variables: { n: 1000 } }]);
    expect(chapters[1]?.happenings).toHaveLength(30);
  });

  it('is also one of instances that start each other, or of a quick timer over a long time', async () => {
    const echo = await Trial.of(diagram(sequence(start('start', on.signal('go')), end('end', on.signal('go')))));
    const ticking = await Trial.of(
      diagram(
        start('start') + catching('tick', on.timer('PT1S')) + element('task', 'rest') + flows('start tick rest tick'),
      ),
    );
    await ticking.start();

    expect(await echo.attempt({ kind: 'broadcast', signal: 'go', variables: {} })).toMatchObject({
      misfit: { code: 'NEVER_QUIET' },
      instances: [],
    });
    expect(await ticking.attempt({ kind: 'advance', duration: 'P1Y' })).toMatchObject({
      played: 1,
      misfit: { code: 'NEVER_QUIET' },
    });
  });
});
