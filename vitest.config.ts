import { defineConfig } from 'vitest/config';
import { sourceAliases } from './scripts/workspaces.mjs';

const WITHOUT_POSTGRES = ['apps/server/src/database/embedded/**/*.spec.ts', 'apps/web/**/*.spec.ts'];

export default defineConfig({
  resolve: { alias: sourceAliases() },
  // tsconfig.json leaves the specs out, so they would not get its decorator options.
  oxc: { decorator: { legacy: true, emitDecoratorMetadata: true } },
  test: {
    // Specs mostly wait for a database or a program, so no core is held back.
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['{packages,processes,scripts}/**/*.spec.ts', ...WITHOUT_POSTGRES] },
      },
      {
        extends: true,
        test: {
          name: 'postgres',
          include: ['{apps,e2e,migrations}/**/*.spec.ts'],
          exclude: ['**/node_modules/**', 'e2e/browser/**', ...WITHOUT_POSTGRES],
          // Runs only when a spec of this project is chosen.
          globalSetup: 'e2e/support/global-setup.ts',
        },
      },
    ],
  },
});
