import type { Project, Variables } from '@millrace/api';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { ApiProblem, noAnswer } from '../../../shared/api/problem.ts';
import type { ProjectApi } from './api.ts';
import { Drafts, type DraftStorage } from './drafts.ts';
import { Workspace } from './workspace.ts';

const STAMP = { updatedAt: '2026-01-01T00:00:00Z', updatedBy: { id: 'analyst', name: 'Analyst' } };
const ID = '1';

type Fault = 'none' | 'lostRequest' | 'lostAnswer' | 'refused';

/** A project of one file, with the server's rule for saving it. */
class Server {
  file: { revision: number; content: string } | undefined = { revision: 1, content: '' };
  revision = 1;
  samples: Project['samples'] = [];
  saves = 0;

  project(since = 0): Project {
    const { file, revision, samples } = this;
    const files = file
      ? [{ id: ID, name: 'a.bpmn', ...STAMP, ...file, content: file.revision > since ? file.content : undefined }]
      : [];
    return { id: '7', name: 'P', deletedAt: null, revision, files, samples, ...STAMP };
  }

  write(content: string): void {
    this.file = { revision: ++this.revision, content };
  }

  save({ revision, content }: { revision: number; content: string }): unknown {
    if (!this.file) throw new ApiProblem({ status: 404, code: 'FILE_NOT_FOUND', detail: '' });
    if (content !== this.file.content) {
      if (revision !== this.file.revision) throw new ApiProblem({ status: 409, code: 'FILE_CHANGED', detail: '' });
      this.write(content);
    }
    return this.project(Infinity).files[0];
  }
}

function memory(): DraftStorage {
  const items = new Map<string, string>();
  return {
    get length() {
      return items.size;
    },
    key: (index) => [...items.keys()][index] ?? null,
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => void items.set(key, value),
    removeItem: (key) => void items.delete(key),
  };
}

let pages = 0;

class Tab {
  fault: Fault = 'none';
  workspace!: Workspace;
  private page = 0;

  constructor(
    readonly server: Server,
    readonly storage = memory(),
  ) {
    this.reload();
  }

  get content(): string {
    return this.workspace.file(ID)!.content;
  }

  get standing() {
    return this.workspace.standing.get();
  }

  type(text: string): void {
    this.workspace.edit(ID, this.content + text);
  }

  /** The page before it still has its timers, but reaches neither the server nor the storage. */
  reload(): void {
    const { server } = this;
    const api = async (name: string, { body, query }: { body: never; query: { since: number } }) => {
      if (this.page !== page) return new Promise(() => undefined);
      if (name === 'getProject') return server.project(query.since);
      server.saves++;
      if (this.fault === 'lostRequest') throw noAnswer();
      if (this.fault === 'refused') throw new ApiProblem({ status: 413, code: 'FILE_TOO_LARGE', detail: '' });
      const answer = name === 'saveProjectSample' ? (server.samples = [body]) : server.save(body);
      if (this.fault === 'lostAnswer') throw noAnswer();
      return answer;
    };
    const page = (this.page = pages++);
    const drafts = new Drafts(() => (this.page === page ? this.storage : memory()), 'project', String(page));
    this.workspace = new Workspace(server.project(), { api: api as unknown as ProjectApi, drafts, navigate: vi.fn() });
  }
}

const aWhile = (ms = 60_000) => vi.advanceTimersByTimeAsync(ms);

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

it('saves by itself, also under steady typing, and then forgets the draft', async () => {
  const tab = new Tab(new Server());
  for (let count = 0; count < 10; count++) {
    tab.type('x');
    await aWhile(200);
  }
  expect(tab.server.file?.content).not.toBe('');
  await aWhile();
  expect([tab.server.file?.content, tab.standing.isSaved, tab.storage.length]).toEqual(['x'.repeat(10), true, 0]);
  expect(tab.server.saves).toBeLessThan(6);
});

it.each([false, true])('takes a save whose answer was lost for its own (with a reload: %s)', async (reloads) => {
  const tab = new Tab(new Server());
  tab.fault = 'lostAnswer';
  tab.type('a');
  await expect(tab.workspace.save()).rejects.toThrow('did not answer');
  tab.type('b');
  tab.fault = 'none';
  if (reloads) tab.reload();
  await tab.workspace.save();
  expect([tab.server.file?.content, tab.standing.conflicts]).toEqual(['ab', []]);
});

it('saves an undo of a save whose answer was lost', async () => {
  const tab = new Tab(new Server());
  tab.fault = 'lostAnswer';
  tab.type('a');
  await aWhile(700);
  tab.fault = 'none';
  tab.workspace.edit(ID, '');
  await aWhile();
  expect([tab.server.file?.content, tab.standing.isSaved]).toEqual(['', true]);
});

it('counts an edit that an editor holds back as mine, before it takes in theirs', async () => {
  const tab = new Tab(new Server());
  tab.workspace.onFlush(() => tab.workspace.edit(ID, 'mine'));
  tab.server.write('theirs');
  await tab.workspace.pull();
  await aWhile();
  expect(tab.standing.conflicts).toMatchObject([{ mine: { content: 'mine' }, theirs: { content: 'theirs' } }]);
});

it('makes a conflict of an edit from an editor that has not shown their change yet', async () => {
  const tab = new Tab(new Server());
  const { epoch } = tab.workspace.file(ID)!;
  tab.server.write('theirs');
  await tab.workspace.pull();
  tab.workspace.edit(ID, 'mine', epoch);
  await aWhile();
  tab.reload();
  expect([tab.server.file?.content, tab.content, tab.standing.conflicts.length]).toEqual(['theirs', 'mine', 1]);
});

it('keeps mine only over the change that I was shown, and gives it up only once it is safe', async () => {
  const tab = new Tab(new Server());
  tab.type('mine');
  tab.server.write('theirs');
  await aWhile();
  const shown = tab.standing.conflicts[0].theirs!;
  tab.server.write('theirs again');
  await expect(tab.workspace.keepMine(ID, shown.revision)).rejects.toMatchObject({ code: 'FILE_CHANGED' });
  await expect(tab.workspace.takeTheirs(ID, () => Promise.reject(noAnswer()))).rejects.toThrow('did not answer');
  expect(tab.content).toBe('mine');
  await tab.workspace.takeTheirs(ID, async () => undefined);
  expect([tab.content, tab.standing.isSaved, tab.storage.length]).toEqual(['theirs again', true, 0]);
});

it('keeps my edit of a file that was deleted, through a reload', async () => {
  const tab = new Tab(new Server());
  tab.type('mine');
  tab.server.file = undefined;
  await aWhile();
  tab.reload();
  expect(tab.standing.conflicts).toMatchObject([{ mine: { name: 'a.bpmn', content: 'mine' }, theirs: undefined }]);
});

it('brings back the unsaved work of two tabs of one browser, one after the other', async () => {
  const one = new Tab(new Server());
  const other = new Tab(one.server, one.storage);
  one.type('one');
  vi.advanceTimersByTime(1);
  other.type('other');
  one.fault = other.fault = 'lostRequest';
  const reopened = new Tab(one.server, one.storage);
  await reopened.workspace.save();
  expect(reopened.standing.conflicts).toMatchObject([{ mine: { content: 'one' }, theirs: { content: 'other' } }]);
});

it('does not send what was refused again and again, and says when the browser cannot keep it', async () => {
  const tab = new Tab(new Server(), { ...memory(), setItem: () => expect.unreachable('full') });
  tab.fault = 'refused';
  tab.type('huge');
  await aWhile();
  expect(tab.server.saves).toBe(1);
  expect(tab.standing).toMatchObject({ failure: { code: 'FILE_TOO_LARGE' }, areDraftsKept: false });
});

it('keeps sample data through a failure and a reload', async () => {
  const [tab, variables]: [Tab, Variables] = [new Tab(new Server()), { total: 40 }];
  tab.fault = 'lostRequest';
  tab.workspace.setSample('order', variables);
  await aWhile();
  tab.fault = 'none';
  tab.reload();
  await aWhile();
  expect([tab.server.samples, tab.storage.length]).toEqual([[{ processId: 'order', variables }], 0]);
});

it('loses no word under any mix of typing, faults and reloads in two browsers', async () => {
  let conflicts = 0;
  for (let seed = 1; seed <= 200; seed++) {
    let state = seed * 7919;
    const below = (count: number): number => (state = (state * 48_271) % 2_147_483_647) % count;
    const server = new Server();
    const tabs = [new Tab(server), new Tab(server)];
    const words: string[] = [];
    for (let step = 0; step < 40; step++) {
      const tab = tabs[below(2)];
      const actions: (() => unknown)[] = [
        () => tab.type(words[words.push(`<${step}>`) - 1]),
        () => (tab.fault = (['none', 'none', 'lostRequest', 'lostAnswer'] as const)[below(4)]),
        () => tab.reload(),
        () => tab.workspace.pull(),
        () => aWhile(below(2000)),
        () => aWhile(700),
      ];
      await actions[below(actions.length)]();
    }
    for (const tab of tabs) tab.fault = 'none';
    await aWhile();
    const contested = tabs.flatMap(({ standing }) => standing.conflicts.map(({ mine }) => mine.content));
    const kept = [server.file?.content, ...contested].join();
    conflicts += contested.length;
    expect(
      words.filter((word) => !kept.includes(word)),
      `seed ${seed}`,
    ).toEqual([]);
    vi.clearAllTimers();
  }
  expect(conflicts).toBeGreaterThan(20);
});

it('can delete a file to make room while a save is refused, but not while one may still arrive', async () => {
  const tab = new Tab(new Server());
  const remove = vi.fn(async () => void (tab.fault = 'none'));
  tab.type('huge');
  tab.fault = 'lostRequest';
  await expect(tab.workspace.change(remove)).rejects.toThrow('did not answer');
  expect(remove).not.toHaveBeenCalled();
  tab.fault = 'refused';
  await tab.workspace.change(remove);
  await aWhile();
  expect([tab.server.file?.content, tab.standing.isSaved]).toEqual(['huge', true]);
});

it('tries a lost save again, although something else was refused', async () => {
  const tab = new Tab(new Server());
  vi.spyOn(tab.server, 'save').mockImplementationOnce(() => {
    tab.fault = 'refused';
    throw noAnswer();
  });
  tab.type('a');
  tab.workspace.setSample('order', { text: 'huge' });
  await aWhile(700);
  tab.fault = 'none';
  await aWhile();
  expect(tab.server.file?.content).toBe('a');
});
