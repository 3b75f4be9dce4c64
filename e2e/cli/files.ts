import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder with these files, which is removed when the test ends. A name may have folders in it. */
export async function folderWith(...files: { name: string; content: string }[]): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'millrace-command-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const { name, content } of files) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
  return folder;
}

export const inFolder = <File extends { name: string }>(folder: string, file: File): File => ({
  ...file,
  name: `${folder}/${file.name}`,
});
