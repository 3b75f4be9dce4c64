import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { sourceAliases } from './scripts/workspaces.mjs';

/** These need no shared PostgreSQL, and some replace modules or globals, so each gets a process of its own. */
const ISOLATED = ['apps/server/src/{database/embedded,simulation}/**/*.spec.ts', 'apps/web/**/*.spec.ts'];

/** Too slow for `npm test`. `npm run test:region` sets the variable. */
const LEFT_OUT = process.env.REGION_SAGAS ? [] : ['e2e/region/**'];

export default defineConfig({
  resolve: { alias: sourceAliases() },
  // tsconfig.json leaves the specs out, so they would not get its decorator options.
  oxc: { decorator: { legacy: true, emitDecoratorMetadata: true } },
  test: {
    // Specs often wait for a database or a program.
    maxWorkers: availableParallelism() + 1,
    // Loading the server anew for each file would take minutes in all.
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: 'unit', include: ['{packages,processes,scripts}/**/*.spec.ts'] } },
      { extends: true, test: { name: 'isolated', include: ISOLATED, isolate: true } },
      {
        extends: true,
        test: {
          name: 'postgres',
          include: ['{apps,e2e,migrations}/**/*.spec.ts'],
          exclude: ['**/node_modules/**', 'e2e/browser/**', ...ISOLATED, ...LEFT_OUT],
          // Runs only when a spec of this project is chosen.
          globalSetup: 'e2e/support/global-setup.ts',
        },
      },
    ],
  },
});
