// Faults that the checker must catch. Each is made in a copy of the command while that is built: the source has no switch.
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Plugin } from 'rolldown';
import { ROOT } from '../../../scripts/workspaces.mjs';
import { buildProgram } from './programs.ts';

interface Edit {
  /** Under apps/server/src. */
  file: string;
  /** It must be there exactly once. */
  find: string;
  put: string;
}

const PLANTS = {
  'answer-before-commit': [
    {
      file: 'write-path/writer.ts',
      find: 'await handout.prepare(sql, work, offered);',
      put: `await handout.prepare(sql, work, offered);
        for (const { item, resolve } of entries) {
          const verdict = work.verdicts.get(item.request);
          if (verdict?.value) resolve(verdict);
        }`,
    },
  ],
  // A version is checked by loading it under the row's lock, against the history's end, and by the history's primary key.
  'no-version-check': [
    { file: 'instances/instance-store.ts', find: `'FOR NO KEY UPDATE SKIP LOCKED'`, put: `''` },
    { file: 'instances/instance-store.ts', find: 'last_event > found.version', put: 'false' },
    {
      file: 'write-path/writes.ts',
      find: `new Insert('history', HISTORY)`,
      put: `new Insert('history', HISTORY, 'ON CONFLICT DO NOTHING')`,
    },
  ],
} satisfies Record<string, Edit[]>;

/** Gives the path of the faulty command, and a way to remove it. */
export async function buildWithPlant(name: string) {
  if (!Object.hasOwn(PLANTS, name))
    throw new Error(`There is no planted fault "${name}". Choose ${Object.keys(PLANTS).join(' or ')}.`);
  const unmade = new Set<Edit>(PLANTS[name as keyof typeof PLANTS]);
  const plugin: Plugin = {
    name: 'plant-a-fault',
    transform: {
      filter: { id: [...unmade].map(({ file }) => `**/apps/server/src/${file}`) },
      handler(code, id) {
        let edited = code;
        for (const edit of unmade) {
          const parts = edited.split(edit.find);
          if (!id.endsWith(edit.file) || parts.length !== 2) continue;
          unmade.delete(edit);
          edited = parts.join(edit.put);
        }
        return edited === code ? undefined : edited;
      },
    },
  };

  // Inside the checkout, where it finds the libraries that are not bundled.
  await mkdir(join(ROOT, '.cache'), { recursive: true });
  const folder = await mkdtemp(join(ROOT, '.cache', `${name}-`));
  const remove = () => rm(folder, { recursive: true, force: true });
  try {
    const command = await buildProgram('apps/cli/src/main.ts', folder, [plugin]);
    for (const { file, find } of unmade)
      throw new Error(`${file} no longer has ${find} exactly once. Bring e2e/faults/sagas/plants.ts up to date.`);
    return { command, remove };
  } catch (error) {
    await remove();
    throw error;
  }
}
