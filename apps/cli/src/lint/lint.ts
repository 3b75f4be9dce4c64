import { checkCalls, hasErrors, readWithoutCalls, type ResourceReading } from '@millrace/engine';
import type { Problem } from '@millrace/sdk';
import type { File, UnreadableFile } from '../files.ts';
import { Imports } from './imports.ts';

export interface Verdict {
  file: string;
  readable: boolean;
  deployable: boolean;
  problems: Problem[];
}

function readLast(deployment: File[]): ResourceReading {
  const reading = readWithoutCalls(deployment, Date.now()).at(-1);
  if (!reading) throw new Error('A deployment of one file or more gave no reading.');
  return reading;
}

/**
 * What a deployment of each file would say. A file is deployed alone, or with the given files that it imports. It may
 * call any of the given files.
 */
export function lint(files: (File | UnreadableFile)[]): Verdict[] {
  let imports: Imports | undefined;
  const readings = files.map((file): ResourceReading => {
    if ('cause' in file) {
      const problems: Problem[] = [{ severity: 'error', code: 'UNREADABLE_FILE', message: file.cause }];
      return { name: file.name, readable: false, problems, processes: [], decisions: [], forms: [], imports: false };
    }
    const reading = readLast([file]);
    if (!reading.imports) return reading;
    imports ??= new Imports(files.filter((other) => 'content' in other));
    return readLast([...imports.of(file), file]);
  });
  checkCalls(readings);
  return readings.map(({ name: file, readable, problems }) => ({
    file,
    readable,
    deployable: readable && !hasErrors(problems),
    problems,
  }));
}
