import type { Rule } from './rule.ts';

export const executableProcesses: Rule = ({ file }) => {
  for (const process of file.notExecutable) {
    const mend = 'If it should run here, set isExecutable="true" on it.';
    file.sourceOf(process).report('NOT_EXECUTABLE', `is not executable, so it is neither checked nor run. ${mend}`);
  }
  if (file.executable.length > 0) return;

  const [first] = file.notExecutable;
  if (first) {
    const mend = 'Set isExecutable="true" on the process that should run (in a modeller, tick "Executable").';
    file.sourceOf(first).report('NO_EXECUTABLE_PROCESS', `is not executable, nor is any other in the file. ${mend}`);
  } else {
    const mend = 'Add a process with isExecutable="true".';
    file.sourceOf(file.root).report('NO_EXECUTABLE_PROCESS', `has no process. ${mend}`);
  }
};
