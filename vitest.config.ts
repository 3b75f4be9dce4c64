import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { tsconfigPaths: true },
  test: { include: ['{apps,packages,processes,e2e}/**/*.spec.ts'], testTimeout: 60_000, hookTimeout: 120_000 },
});
