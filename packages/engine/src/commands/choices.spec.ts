import { describe, expect, it } from 'vitest';
import { canWithdraw, choicesFor, openWaits, type Choice } from '../index.ts';
import { boundary, end, flows, gateway, job, on, undoneBy } from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import { ann, approval, person, refusalOf, standingIn, stranger } from '../spec-support/people.ts';
import { millrace, Stage } from '../spec-support/stage.ts';

const named = (name: string): { attributes: { name: string } } => ({ attributes: { name } });
const SAGA =
  inLine(
    job('charge', { extensions: millrace('effect') }),
    job('ship', { extensions: millrace('effect', { role: 'pivot' }) }),
    job('mail'),
  ) + undoneBy('charge', job('refund'));

const choices = (stage: Stage): Choice[] =>
  openWaits(stage.state, 'incident').flatMap((incident) => choicesFor(stage.of('main').process, stage.state, incident));

describe('the choices for an incident', () => {
  function parked(): Stage {
    const errors =
      boundary('declined', 'charge', on.error('DECLINED'), true, named('Card declined')) +
      boundary('other', 'charge', on.error()) +
      job('tell', named('Tell the customer')) +
      end('failed', '', named('Failed')) +
      flows('declined tell', 'other failed');
    const charge = job('charge', { extensions: millrace('owner', { group: 'FINANCE' }) });
    const stage = new Stage(inLine(charge, gateway('exclusive', 'g'), job('ship', named('Ship'))) + errors);
    stage.take('charge').fail({ retryable: false });
    return stage;
  }

  it('say where each leads, and each is accepted', () => {
    expect(choices(parked())).toMatchObject([
      { action: 'retry', next: ['Ship'] },
      { action: 'complete', next: ['Ship'] },
      { action: 'throw', code: 'DECLINED', name: 'Card declined', next: ['Tell the customer'] },
      { action: 'throw', next: ['Failed'] },
    ]);
    for (const { action, code } of choices(parked()))
      expect(refusalOf(() => parked().resolve({ action, code }))).toBeUndefined();
  });

  it("are for the owner's group and its substitutes", () => {
    const stage = parked();
    expect(refusalOf(() => stage.resolve({ actor: person('sam', 'operators') }))).toBe('INCIDENT_NOT_FOUND');

    stage.resolve({ actor: standingIn(stranger, ann) });

    expect(stage.events('IncidentResolved')[0]?.by).toMatchObject({ id: 'sam', for: { id: 'ann' } });
  });

  it('never skip an approval', () => {
    const stage = new Stage(inLine(approval('approve', {}, { assignment: { assignee: '=missing' } })));

    expect(choices(stage).map(({ action }) => action)).toEqual(['retry']);
  });

  it('need a finding to undo past a point of no return', () => {
    const stage = new Stage(SAGA);
    stage.do('charge', 'ship');
    stage.send({ type: 'Cancel' });

    expect(choices(stage)).toMatchObject([
      { action: 'retry', needsFinding: true },
      { action: 'complete', needsFinding: false },
    ]);
  });
});

it('can be withdrawn until the point of no return is in the hands of a worker, and only once', () => {
  const [stage, other] = [new Stage(SAGA), new Stage(SAGA)];
  const can = (one: Stage): boolean => canWithdraw(one.state);
  for (const one of [stage, other]) one.do('charge');
  expect(can(stage)).toBe(true);

  stage.take('ship');
  other.send({ type: 'Cancel' });

  expect([can(stage), can(other)]).toEqual([false, false]);
});
