import { fileURLToPath } from 'node:url';
import type { Resource } from '@millrace/engine';
import { TestEngine, type TestEngineOptions } from '../harness/test-engine.ts';
import { readBytes } from './files.ts';

/** Reads files for `TestEngine.deploy`. A relative path counts from the working directory. Throws `PathError`. */
export function readFiles(files: (string | URL)[]): Promise<Resource[]> {
  const names = files.map((file) => (typeof file === 'string' ? file : fileURLToPath(file)));
  return Promise.all(names.map(async (name) => ({ name, content: await readBytes(name) })));
}

/** A fresh engine in memory, with these diagrams and decisions deployed together. */
export async function engineWith(files: (string | URL)[], options?: TestEngineOptions): Promise<TestEngine> {
  const engine = new TestEngine(options);
  await engine.deploy(await readFiles(files));
  return engine;
}
