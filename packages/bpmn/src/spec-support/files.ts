import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '@millrace/xml';

export const REPOSITORY = join(import.meta.dirname, '../../../..');

/** Paths relative to the folder. */
export function filesIn(folder: string, ending: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith(ending))
    .toSorted();
}

export const textAt = (...path: string[]): string => decodeText(readFileSync(join(...path)));
