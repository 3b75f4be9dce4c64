import { describe, expect, it } from 'vitest';
import { openWaits } from '../index.ts';
import {
  boundary,
  call,
  catching,
  element,
  end,
  flow,
  flows,
  gateway,
  job,
  on,
  processOf,
  script,
  sequence,
  start,
  throwing,
  undoneBy,
} from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import { ann, approval, bob, Office, operator, task } from '../spec-support/people.ts';
import { millrace } from '../spec-support/stage.ts';

const SETTINGS = { evidence: 'amount', expiresAfter: 'P1D' };
const APPROVE = approval('approve', SETTINGS);
const PAY = job('pay', { extensions: millrace('effect', { role: 'pivot' }) });
const [YES, NO] = [{ approved: true }, { approved: false }];
const input = { key: 'k', amount: 5 };

/** The approval, a gateway on its answer, and then these steps. */
function approvedThen(...steps: string[]): Office {
  const first = / id="([^"]+)"/.exec(steps[0] ?? '')?.[1] ?? '';
  const choice = sequence(start('start'), APPROVE, gateway('exclusive', 'ok', 'refused'), end('refused'));
  const stage = new Office(choice + flow('ok', first, 'approved') + sequence(...steps, end('end')), {
    input,
    others: [processOf('child', inLine(job('inChild')))],
  });
  stage.decide(ann, YES);
  return stage;
}

const askedAgain = (stage: Office): (string | undefined)[] => stage.tasks.map((one) => one.approval?.askedAgain);

describe('a job after an approval', () => {
  it('records which approval it acted on, after which nothing is held to it', () => {
    const stage = approvedThen(job('first'), job('second'));
    stage.do('first');
    stage.set({ amount: 9 });
    stage.advance('P5D');

    expect(stage.events('ApprovalUsed')).toMatchObject([{ grant: 1, elementId: 'approve', usedBy: 'first' }]);
    expect(stage.offered).toEqual(['second']);
    expect(stage.state.grants).toBeUndefined();
    expect(openWaits(stage.state, 'job')[0]?.tracked).toBeUndefined();
  });

  it.each([job('pay'), PAY])('is taken off offer when that expires, and comes back with a new one', (pay) => {
    const stage = approvedThen(pay);
    stage.advance('PT23H');
    expect(stage.offered).toEqual(['pay']);

    stage.advance('PT1H');
    expect([stage.offered, stage.active, askedAgain(stage)]).toEqual([[], ['approve'], ['expired']]);

    stage.decide(bob, YES);
    stage.do('pay');
    expect(stage.ending).toBe('completed');
  });

  it('is not handed out if the timer is late', () => {
    const stage = approvedThen(PAY);
    const { instance, wait } = stage.host.waits('job')[0] ?? expect.fail();
    Object.assign(stage.host, { clock: stage.host.now + 86_400_001 });

    stage.host.send(instance, {
      type: 'HandOutJob',
      serial: wait.serial,
      attempt: { attempt: 1, worker: 'w', leasedAt: 0 },
    });

    expect(stage.events('JobHandedOut')).toEqual([]);
    expect(stage.active).toEqual(['approve']);
  });

  it('never runs if the second answer is no', () => {
    const stage = approvedThen(PAY);
    stage.advance('P1D');
    stage.decide(ann, NO);

    expect([stage.ending, stage.ledger]).toEqual(['completed', { pay: 'absent' }]);
  });

  it('waits for a new approval when the evidence changes', () => {
    const stage = approvedThen(PAY);
    stage.set({ amount: 9 });

    expect([stage.offered, askedAgain(stage)]).toEqual([[], ['evidenceChanged']]);
    expect(stage.events('ApprovalOutdated')).toMatchObject([{ changes: [{ name: 'amount', before: 5, after: 9 }] }]);
  });

  it.each([{}, { outputs: { amount: 'amount' } }])(
    "takes the approver's own correction as approved (%j)",
    (options) => {
      const stage = new Office(inLine(approval('approve', SETTINGS, options), PAY), { input });
      stage.decide(ann, { amount: 4 });

      expect(stage.take('pay').variables.amount).toBe(4);
    },
  );

  it('notices a change to the source of mapped evidence', () => {
    const stage = new Office(
      inLine(approval('approve', { evidence: 'total' }, { inputs: { total: 'amount * 2' } }), PAY),
      { input },
    );
    stage.decide(ann);
    expect(stage.offered).toEqual(['pay']);

    stage.set({ amount: 9 });

    expect(askedAgain(stage)).toEqual(['evidenceChanged']);
  });

  describe.each([
    ['a plain job', job('pay')],
    ['an effect', PAY],
  ])('that is %s', (_, pay) => {
    it('is left to finish once a worker has it', () => {
      const stage = approvedThen(pay);
      const lease = stage.take('pay');
      stage.set({ amount: 9 });
      stage.advance('P5D');
      lease.complete();

      expect(stage.ending).toBe('completed');
    });

    it('is retried under its key if an attempt may have acted, however late', () => {
      const stage = approvedThen(pay);
      const first = stage.take('pay');
      first.lose();
      stage.take('pay').fail({ retryable: false });
      stage.advance('P5D');
      stage.resolve();

      expect(stage.take('pay').job.operationKey).toBe(first.job.operationKey);
      expect(stage.tasks).toEqual([]);
    });

    it('needs a new approval if it did nothing, and is retried days later', () => {
      const stage = approvedThen(pay);
      stage.take('pay').fail({ retryable: false });
      stage.advance('P5D');
      expect(stage.incidents).toEqual(['JOB_FAILED']);

      stage.resolve();

      expect([stage.offered, stage.incidents, askedAgain(stage)]).toEqual([[], [], ['expired']]);
    });

    it('needs a new approval if it did nothing, and its owner corrects the evidence', () => {
      const stage = approvedThen(pay);
      stage.take('pay').fail({ retryable: false });
      stage.resolve({ variables: { amount: 9 } });

      expect([stage.offered, askedAgain(stage)]).toEqual([[], ['evidenceChanged']]);
    });

    it('has not acted if it never reached its worker', () => {
      const stage = approvedThen(pay);
      stage.take('pay').giveBack();
      stage.advance('P1D');

      expect(askedAgain(stage)).toEqual(['expired']);
    });
  });

  it('needs a new approval once a doubtful effect turns out to be absent', () => {
    const stage = approvedThen(job('pay', { extensions: millrace('effect', { statusJobType: 'ask' }) }));
    stage.take('pay').lose();
    stage.advance('P5D');
    expect(stage.offered).toEqual(['ask']);

    stage.take('ask').complete({ effect: 'absent' });

    expect([stage.offered, askedAgain(stage)]).toEqual([[], ['expired']]);
  });

  it('covers a whole batch once the first of it has run', () => {
    const stage = approvedThen(job('pay', { each: { count: '3' } }));
    stage.advance('P1D');
    stage.decide(ann, YES);
    stage.do('pay');
    stage.advance('P5D');
    stage.do('pay', 'pay');

    expect([stage.ending, stage.events('TaskCreated').length]).toEqual(['completed', 2]);
  });
});

describe('what lies between', () => {
  it.each([
    ['a job', PAY],
    ['a call', call('pay', 'child')],
    ['a task', task('pay')],
    ['a sub-process', element('subProcess', 'all', {}, sequence(start('s'), PAY))],
  ])('does not wait a second time before %s, even for longer than the approval lasts', (_, step) => {
    const stage = approvedThen(catching('wait', on.timer('P3D')), step);
    stage.advance('P2D');
    expect(stage.active).toEqual(['wait']);
    stage.advance('P1D');
    expect([stage.active, stage.host.instances().length]).toEqual([['approve'], 1]);

    stage.decide(ann, YES);

    expect(stage.active).toEqual(['pay']);
  });

  it('does not wait again for a message that changed the evidence, but works out its scripts again', () => {
    const stage = approvedThen(
      script('fee', 'fee', 'amount * 2'),
      catching('wait', on.message('fix'), { outputs: { amount: 'fixed' } }),
      PAY,
    );
    stage.message('fix', { fixed: 9 });
    expect(askedAgain(stage)).toEqual(['evidenceChanged']);

    stage.decide(ann, YES);
    stage.advance('P1D');
    stage.decide(ann, YES);

    expect(stage.take('pay').variables).toMatchObject({ amount: 9, fee: 18 });
  });

  it('keeps the winner of a race, and follows links', () => {
    const race = sequence(
      start('start'),
      APPROVE,
      gateway('eventBased', 'race'),
      catching('go', on.message('go')),
      throwing('out', on.link('l')),
    );
    const rest = catching('late', on.timer('P9D')) + flows('race late') + sequence(catching('in', on.link('l')), PAY);
    const stage = new Office(race + rest, { input });
    stage.decide(ann);
    stage.advance('P2D');
    stage.message('go');
    expect(stage.active).toEqual(['approve']);

    stage.decide(ann);
    stage.do('pay');

    expect(stage.ending).toBe('completed');
  });

  it('never undoes work a second time, since undoing acts on the approval', () => {
    const steps = inLine(job('reserve'), APPROVE, throwing('undo', on.compensation()), job('tell'));
    const stage = new Office(steps + undoneBy('reserve', job('release')), { input });
    stage.do('reserve');
    stage.decide(ann);
    stage.take('release').complete({ amount: 0 });

    expect(stage.offered).toEqual(['tell']);
  });

  it('sends a larger amount to the second approver that it now needs', () => {
    const large =
      gateway('exclusive', 'large', 'pay') + approval('director', SETTINGS) + flow('large', 'director', 'amount > 100');
    const stage = new Office(
      start('start') + APPROVE + large + PAY + flows('start approve large pay', 'director pay'),
      { input },
    );
    stage.decide(ann);
    stage.set({ amount: 500 });
    stage.decide(ann);

    expect(stage.active).toEqual(['director']);
  });

  describe('a join', () => {
    const joined = (...branches: string[]): Office => {
      const ids = branches.map((xml) => / id="([^"]+)"/.exec(xml)?.[1]);
      const frame =
        start('start') + gateway('parallel', 'fork') + sequence(gateway('parallel', 'join'), PAY, end('end'));
      return new Office(frame + branches.join('') + flows('start fork', ...ids.map((id) => `fork ${id} join`)), {
        input,
      });
    };

    it("gets the other branch's token back", () => {
      const stage = joined(APPROVE, job('ship'));
      stage.decide(ann);
      stage.advance('P2D');
      stage.do('ship');
      expect(stage.active).toEqual(['approve']);

      stage.decide(ann);
      stage.do('pay');

      expect(stage.ending).toBe('completed');
    });

    it('has only the lapsed approvals asked for again, together', () => {
      const stage = joined(
        APPROVE,
        approval('second', SETTINGS),
        approval('third', { expiresAfter: 'P3D' }),
        job('ship'),
      );
      for (let count = 0; count < 3; count++) stage.decide(ann);
      stage.advance('P2D');
      stage.do('ship');
      expect(stage.active).toEqual(['approve', 'second']);
      stage.advance('PT12H');
      stage.decide(ann);
      stage.decide(ann);
      stage.advance('PT12H');
      expect(stage.active).toEqual(['third']);

      stage.decide(ann);
      stage.do('pay');

      expect([stage.ending, stage.events('ApprovalUsed').length]).toEqual(['completed', 3]);
    });
  });

  it('asks both of two approvers in turn if the first lapses, and only the second if that does', () => {
    const stage = new Office(inLine(approval('first', { expiresAfter: 'P3D' }), APPROVE, PAY), { input });
    stage.decide(ann);
    stage.decide(bob);
    stage.advance('P1D');
    expect(stage.active).toEqual(['approve']);
    stage.advance('P2D');
    stage.decide(bob);
    expect(stage.active).toEqual(['first']);

    stage.decide(ann);
    stage.decide(bob);

    expect(stage.offered).toEqual(['pay']);
  });

  it('is not spent by a reminder', () => {
    const reminder = boundary('late', 'second', on.timer('P2D'), false) + job('remind') + flows('late remind');
    const stage = new Office(inLine(APPROVE, approval('second', {}), PAY) + reminder, { input });
    stage.decide(ann);
    stage.advance('P2D');
    stage.do('remind');
    stage.decide(bob);

    expect(stage.active).toEqual(['approve']);
  });
});

describe('an approval inside something', () => {
  it('has all its iterations asked again, of the same people if need be', () => {
    const stage = new Office(
      inLine(approval('approve', { ...SETTINGS, distinctFrom: 'approve' }, { each: { count: '2' } }), PAY),
      { input },
    );
    stage.decide(ann);
    stage.set({ amount: 9 });
    stage.decide(bob);
    expect(askedAgain(stage)).toEqual(['evidenceChanged', 'evidenceChanged']);

    stage.decide(ann);
    stage.decide(bob);

    expect(stage.offered).toEqual(['pay']);
  });

  it('keeps one grant, however many iterations have decided', () => {
    const stage = new Office(inLine(approval('approve', SETTINGS, { each: { count: '50', sequential: true } }), PAY), {
      input,
    });
    for (let count = 0; count < 49; count++) stage.decide(ann);

    expect(Object.keys(stage.state.grants ?? {})).toEqual(['1']);
  });

  it('is asked again for one iteration of a sub-process alone', () => {
    const stage = new Office(
      inLine(element('subProcess', 'each', { each: { count: '2' } }, sequence(start('s'), APPROVE, PAY))),
      { input },
    );
    stage.decide(ann);
    stage.advance('PT12H');
    stage.decide(ann);
    stage.advance('PT12H');

    expect(stage.active.toSorted()).toEqual(['approve', 'pay']);
  });

  it('runs a sub-process again that only asks', () => {
    const stage = new Office(inLine(element('subProcess', 'review', {}, sequence(start('s'), APPROVE)), PAY), {
      input,
    });
    stage.decide(ann);
    stage.advance('P1D');

    expect(askedAgain(stage)).toEqual(['expired']);
  });
});

describe('where it cannot be asked again', () => {
  const forked = (other: string): Office => {
    const branches =
      job('notify') + sequence(catching('wait', on.timer('P2D')), other) + flows('fork notify', 'fork wait');
    const stage = new Office(sequence(start('start'), APPROVE, gateway('parallel', 'fork')) + branches, { input });
    stage.decide(ann);
    stage.do('notify');
    stage.advance('P2D');
    return stage;
  };

  it('parks an effect after another branch has acted, but no other step', () => {
    expect([forked(PAY).incidents, forked(PAY).offered]).toEqual([['APPROVAL_LAPSED'], []]);
    expect(forked(job('archive')).offered).toEqual(['archive']);
  });

  it('parks after a sub-process that does other work, and records who lets it go on', () => {
    const stage = new Office(
      inLine(element('subProcess', 'review', {}, sequence(start('s'), job('check'), APPROVE)), PAY),
      { input },
    );
    stage.do('check');
    stage.decide(ann);
    stage.advance('P1D');
    expect([stage.incidents, stage.offered]).toEqual([['APPROVAL_LAPSED'], []]);

    stage.resolve({ actor: operator });
    stage.do('pay');

    expect(stage.events('IncidentResolved')).toMatchObject([{ by: { id: 'ops' } }]);
    expect(stage.events('ApprovalUsed')).toMatchObject([{ usedBy: 'pay', despite: 'expired' }]);
  });

  it('parks a payment that is left behind when the flow has come back for the next approval', () => {
    const round = sequence(start('start'), APPROVE, gateway('parallel', 'fork'), PAY) + flows('fork approve');
    const stage = new Office(round, { input });
    stage.decide(ann);
    stage.advance('P1D');

    expect([stage.incidents, stage.offered, stage.tasks.length]).toEqual([['APPROVAL_LAPSED'], [], 1]);
  });

  it('lets rework run, and sets the refusal aside', () => {
    const rework =
      sequence(catching('fixed', on.message('fix')), job('validate')) + flows('ok fixed', 'validate approve');
    const stage = new Office(
      sequence(start('start'), APPROVE, gateway('exclusive', 'ok', 'fixed')) +
        flow('ok', 'pay', 'approved') +
        PAY +
        rework,
      { input },
    );
    stage.decide(ann, NO);
    stage.advance('P5D');
    stage.message('fix', { amount: 4 });
    stage.do('validate');
    expect(askedAgain(stage)).toEqual([undefined]);

    stage.decide(ann, YES);

    expect(stage.offered).toEqual(['pay']);
  });
});
