import { reportFailure } from './failure.ts';
import { watchOutput } from './output.ts';
import { createProgram } from './program.ts';

// The process always ends by running out of work: `process.exit` would cut off output that a pipe has not taken yet.
watchOutput();
let wantsJson = false;
try {
  await createProgram()
    .hook('preAction', (_program, command) => {
      wantsJson = command.opts().json === true;
    })
    .parseAsync();
} catch (error) {
  process.exitCode = reportFailure(error, wantsJson);
}
