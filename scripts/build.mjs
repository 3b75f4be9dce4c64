// `npm run build`. Until the install has run, nothing but Node's own modules may be imported.
import { ensureInstalled } from './install.mjs';

if (!(await ensureInstalled())) process.exit(1);

try {
  const { buildAll } = await import('./build/targets.mjs');
  await buildAll();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
