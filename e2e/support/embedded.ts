import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { openEmbedded } from '@millrace/server';
import { readManifest, ROOT } from '../../scripts/workspaces.mjs';

const CACHE = join(ROOT, '.cache');

/** Puts an embedded database with no tables there. Copying one is many seconds quicker than making it. */
export async function copyBlankDatabase(dataDir: string): Promise<void> {
  const blank = join(CACHE, `blank-pglite-${readManifest(ROOT).dependencies['@electric-sql/pglite']}`);
  if (!existsSync(blank)) {
    await mkdir(CACHE, { recursive: true });
    const made = await mkdtemp(`${blank}-`);
    await (await openEmbedded(made)).close();
    // Another spec may have been quicker.
    await rename(made, blank).catch(() => rm(made, { recursive: true }));
  }
  await cp(blank, dataDir, { recursive: true });
}
