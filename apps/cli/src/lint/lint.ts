import { hasErrors, readResources, type ResourceReading } from '@millrace/engine';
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
  const reading = readResources(deployment, Date.now()).at(-1);
  if (!reading) throw new Error('A deployment of one file or more gave no reading.');
  return reading;
}

/** What a deployment of each file would say. A file is deployed alone, or with the given files that it imports. */
export function lint(files: (File | UnreadableFile)[]): Verdict[] {
  let imports: Imports | undefined;
  return files.map((file) => {
    if ('cause' in file) {
      const problems: Problem[] = [{ severity: 'error', code: 'UNREADABLE_FILE', message: file.cause }];
      return { file: file.name, readable: false, deployable: false, problems };
    }
    let reading = readLast([file]);
    if (reading.imports) {
      imports ??= new Imports(files.filter((other) => 'content' in other));
      reading = readLast([...imports.of(file), file]);
    }
    const { readable, problems } = reading;
    return { file: file.name, readable, deployable: readable && !hasErrors(problems), problems };
  });
}
