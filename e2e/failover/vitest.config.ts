import { defineConfig } from 'vitest/config';
import { sourceAliases } from '../../scripts/workspaces.mjs';

export default defineConfig({
  resolve: { alias: sourceAliases() },
  test: {
    include: ['e2e/failover/*.proof.ts'],
    testTimeout: 3_600_000,
    hookTimeout: 120_000,
    disableConsoleIntercept: true,
  },
});
