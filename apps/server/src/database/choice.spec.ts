import { expect, it } from 'vitest';
import { Choice, type Report } from './choice.ts';

const SIGHTING = { takesWrites: true, isStandby: false, isStalled: false, isPooled: false, identity: '' };
const primary = (timeline: number): { report: Report } => ({ report: { ...SIGHTING, timeline } });
const standby = { report: { ...SIGHTING, takesWrites: false, isStandby: true, timeline: 0 } };
const dead = { report: { failure: new Error('connect ECONNREFUSED') } };

it('takes the host that takes writes, and of two the one that was promoted later', () => {
  const [former, present] = [primary(1), primary(2)];
  expect(new Choice(false).among([dead, standby, former], undefined)).toBe(former);
  expect(new Choice(false).among([former, present], former)).toBe(present);
});

it('stays with the host in use while it is as good as another', () => {
  const [first, second] = [primary(1), primary(1)];
  expect(new Choice(false).among([first, second], second)).toBe(second);
});

it('never goes back to a former primary', () => {
  const [choice, former] = [new Choice(false), primary(1)];
  choice.among([former, primary(2)], undefined);
  expect(choice.among([former, dead], undefined)).toBeUndefined();
  expect(choice.objectionTo(former.report)).toContain('former primary');
});

it('takes a standby only if it may, and there is no primary', () => {
  const writable = primary(0);
  expect(new Choice(false).among([dead, standby], undefined)).toBeUndefined();
  expect(new Choice(true).among([dead, standby], undefined)).toBe(standby);
  expect(new Choice(true).among([standby, writable], standby)).toBe(writable);
});
