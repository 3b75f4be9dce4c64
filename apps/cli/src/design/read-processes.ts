import type { Process } from '@millrace/bpmn';
import { readResources } from '@millrace/engine';
import { Failure, WRONG_USAGE } from '../failure.ts';
import { readFiles } from '../files.ts';
import { warn } from '../output.ts';
import { describeProblem } from '../problems.ts';

export interface ProcessInFile {
  file: string;
  process: Process;
}

/** Folders hold these beside their diagrams. */
const NOT_A_DIAGRAM = /\.(?:dmn|dmn11\.xml|form)$/i;

/** The executable processes at these paths. A diagram with an error fails all, since part of it would be guessed. */
export async function readProcesses(paths: string[]): Promise<ProcessInFile[]> {
  const found: ProcessInFile[] = [];
  const errors: string[] = [];
  for (const file of await readFiles(paths)) {
    if ('cause' in file) throw new Failure(`${file.name}: ${file.cause}`, WRONG_USAGE);
    if (NOT_A_DIAGRAM.test(file.name)) continue;
    for (const { problems, processes } of readResources([file], Date.now())) {
      for (const process of processes) found.push({ file: file.name, process });
      for (const problem of problems) {
        if (problem.severity === 'error') errors.push(describeProblem(file.name, problem));
      }
    }
  }
  for (const error of errors) warn(error);
  if (errors.length > 0) throw new Failure('A diagram cannot be deployed as it is. Mend the errors above first.');
  if (found.length > 0) return found;
  throw new Failure(`There is no process in ${paths.join(', ')}. Name a BPMN file, or a folder with one.`, WRONG_USAGE);
}
