#!/usr/bin/env node
import { existsSync } from 'node:fs';

const entry = new URL('../dist/main.js', import.meta.url);

if (existsSync(entry)) {
  await import(entry.href);
} else {
  console.error('Millrace is not built yet. Run `npm run build` in its folder.');
  process.exitCode = 1;
}
