/** What a deployment would say of the project's files, as they are typed. The engine itself stays in a worker. */
export { checkFiles } from './check-files.ts';
export { ProblemCount, SeverityIcon } from './problem-count.tsx';
export { ProblemList } from './problem-list.tsx';
export { ProblemsPanel } from './problems-panel.tsx';
export { useFileProblems, useProblems } from './use-problems.ts';
export { countOf, errorsIn, wordingOf } from './wording.ts';
