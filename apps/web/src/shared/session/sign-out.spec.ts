import type { Session } from '@millrace/api';
import { afterEach, expect, it, vi } from 'vitest';

const SESSION = { namespace: 'default', username: 'analyst' } as Session;

const api = vi.hoisted(() => vi.fn(async () => ({})));
vi.mock('../api/client.ts', () => ({ defineApi: () => api }));
vi.mock('../namespace.ts', () => ({ BASE_PATH: '', NAMESPACE: 'default' }));

async function page({ agrees }: { agrees: boolean }) {
  const stored: Record<string, string> = Object.create({ removeItem: (key: string) => delete stored[key] });
  const confirm = vi.fn(() => agrees);
  vi.stubGlobal('localStorage', stored);
  vi.stubGlobal('confirm', confirm);
  vi.stubGlobal('location', { assign: vi.fn() });
  vi.stubGlobal(
    'BroadcastChannel',
    class extends EventTarget {
      postMessage = vi.fn();
    },
  );
  vi.resetModules();
  api.mockClear();
  (await import('./session-state.ts')).sessionState.set({ status: 'signedIn', session: SESSION });
  return { ...(await import('./session.ts')), ...(await import('./unsaved-work.ts')), stored, confirm };
}

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

it('saves what is typed while the session lasts, and then asks nothing', async () => {
  const { signOut, saveBeforeSignOut, confirm } = await page({ agrees: false });
  let isSaved = false;
  saveBeforeSignOut({ save: async () => (isSaved = api.mock.calls.length === 0), isSaved: () => isSaved });
  await signOut();
  expect([isSaved, confirm.mock.calls.length, api.mock.calls.length]).toEqual([true, 0, 1]);
});

it.each([
  ['fails', () => Promise.reject(new Error('No answer'))],
  ['hangs', () => new Promise(() => undefined)],
])('asks first if a save %s', async (_, save) => {
  const { signOut, saveBeforeSignOut, confirm } = await page({ agrees: false });
  vi.useFakeTimers();
  saveBeforeSignOut({ save, isSaved: () => false });
  await Promise.all([signOut(), vi.runAllTimersAsync()]);
  expect([confirm.mock.calls.length, api.mock.calls.length]).toEqual([1, 0]);
});

it.each([true, false])('discards what an earlier page left unsaved only by consent (given: %s)', async (agrees) => {
  const { signOut, unsavedKey, stored } = await page({ agrees });
  stored[unsavedKey(SESSION, 'project:7')] = '{}';
  await signOut();
  expect([Object.keys(stored).length, api.mock.calls.length]).toEqual(agrees ? [0, 1] : [1, 0]);
});
