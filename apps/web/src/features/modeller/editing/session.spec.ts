import { expect, it } from 'vitest';
import { Store } from '../../../shared/store.ts';
import type { WorkspaceFile } from '../workspace/files.ts';
import { HeldBack } from './held-back.ts';
import { Session, type Editor } from './session.ts';

/** Like the real ones, it writes in a format of its own, and holds typing back. */
class Shouter implements Editor {
  text = '';
  loads = 0;
  private readonly held = new HeldBack();
  private changed = () => {};
  type = this.held.debounce((text) => {
    this.text = text as string;
    this.changed();
  });
  load = async (content: string) => {
    if (content === 'broken') throw new Error('It is broken.');
    [this.text, this.loads] = [content, this.loads + 1];
  };
  write = () => this.text.toUpperCase();
  commit = () => this.held.flush();
  onChange = (listener: () => void) => void (this.changed = listener);
  destroy = () => {};
}

async function opened(content: string) {
  const files = new Store<readonly WorkspaceFile[]>([{ id: '1', name: 'a.form', kind: 'form', content, epoch: 0 }]);
  const file = () => files.get()[0] as WorkspaceFile;
  const edits: [string, number | undefined][] = [];
  const edit = (_: string, text: string, epoch?: number) => {
    edits.push([text, epoch]);
    files.set([{ ...file(), content: text }]);
  };
  const session = new Session(new Shouter(), { files, file, edit, onFlush: () => () => {} }, '1');
  await session.flush();
  const replace = (text: string) => files.set([{ ...file(), content: text, epoch: file().epoch + 1 }]);
  return { session, editor: session.editor, edits, replace };
}

it('does not write a file that was only opened', async () => {
  const { session, edits } = await opened('a');
  await session.flush();
  expect(edits).toEqual([]);
});

it('hands over what is held back, does not load its own edit, and gives back the opened text after undoing', async () => {
  const { session, editor, edits } = await opened('a');
  for (const text of ['ab', 'a']) {
    editor.type(text);
    await session.flush();
  }
  expect(edits.map(([text]) => text)).toEqual(['AB', 'a']);
  expect(editor.loads).toBe(1);
});

it('hands over what is held back when it is closed', async () => {
  const { session, editor, edits } = await opened('a');
  editor.type('ab');
  session.close();
  await expect.poll(() => edits).toEqual([['AB', 0]]);
});

it('loads a change from outside, and bases later edits on it', async () => {
  const { session, editor, edits, replace } = await opened('a');
  replace('theirs');
  await session.flush();
  editor.type(`${editor.text}!`);
  await session.flush();
  expect(edits).toEqual([['THEIRS!', 1]]);
});

it('gives an edit that was overtaken the epoch that it was made on', async () => {
  const { session, editor, edits, replace } = await opened('a');
  editor.type('mine');
  replace('theirs');
  await session.flush();
  expect(edits).toEqual([['MINE', 0]]);
});

it('never writes over a file that it could not load', async () => {
  const { session, editor, edits, replace } = await opened('a');
  replace('broken');
  await session.flush();
  editor.type('ab');
  await session.flush();
  expect(session.state.get().failure).toBe('It is broken.');
  expect(edits).toEqual([]);
});
