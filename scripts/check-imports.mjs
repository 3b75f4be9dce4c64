import { checkImports } from './imports/check.mjs';
import { ROOT } from './workspaces.mjs';

const problems = checkImports(ROOT);
console.log(problems.join('\n') || 'Every import follows the rules.');
process.exitCode = problems.length > 0 ? 1 : 0;
