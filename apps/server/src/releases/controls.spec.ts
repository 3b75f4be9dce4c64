import { describe, expect, it } from 'vitest';
import { NO_CONTROL, percentOf, releasedVersion, type Control } from './controls.ts';

const SIGNATURE = { by: 'operator', reason: 'why', at: '2030-01-01T00:00:00.000Z' };
const IDS = Array.from({ length: 5000 }, (_, index) => `order-${index}`);

const sharing = (percent: number): Control => ({
  ...NO_CONTROL,
  release: { version: 1, canary: { version: 2, percent }, ...SIGNATURE },
});
const onCanary = (control: Control, processId = 'order'): string[] =>
  IDS.filter((id) => releasedVersion(control, processId, id) === 2);

describe('a share of the starts', () => {
  it.each([1, 10, 50, 99])('of %i percent is met by ids that count up', (percent) => {
    expect(Math.abs((100 * onCanary(sharing(percent)).length) / IDS.length - percent)).toBeLessThan(1.5);
  });

  it('keeps its workflows when it is raised', () => {
    const larger = new Set(onCanary(sharing(25)));
    expect(onCanary(sharing(10)).filter((id) => !larger.has(id))).toEqual([]);
  });

  it('does not make the same ids the first to try every process', () => {
    expect(onCanary(sharing(10), 'refund')).not.toEqual(onCanary(sharing(10)));
  });

  it('goes back to the released version while the canary is suspended', () => {
    const control = { ...sharing(50), suspensions: [{ version: 2, ...SIGNATURE }] };
    expect(onCanary(control)).toEqual([]);
    expect([1, 2, 3].map((version) => percentOf(control, version, 3))).toEqual([100, 0, 0]);
  });
});
