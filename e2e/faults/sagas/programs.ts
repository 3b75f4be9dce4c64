import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Plugin } from 'rolldown';
import { bundle } from '../../../scripts/build/bundle.mjs';
import { ROOT } from '../../../scripts/workspaces.mjs';
import { Child, type Env } from '../../support/child.ts';

/** Builds a source file, named from the repository's root, into a folder. It gives the path to run. */
export async function buildProgram(source: string, folder: string, plugins: Plugin[] = []): Promise<string> {
  const files = await bundle(ROOT, { main: source }, plugins);
  for (const [name, content] of files.set('package.json', '{"type":"module"}'))
    await writeFile(join(folder, name), content);
  return join(folder, 'main.js');
}

/** A program that is killed and started again, and that must never end by itself. */
export class Mortal {
  /** The output of each life that ended by itself. */
  readonly deaths: string[] = [];
  private readonly lives: Child[] = [];
  private living: Child | undefined;

  /** `describe` is told which life begins, from 1. The program prints `ready` once it is. */
  constructor(
    private readonly ready: string,
    private readonly describe: (life: number) => { args: string[]; env: Env },
  ) {}

  get pid(): number | undefined {
    return this.living?.pid;
  }

  get output(): string {
    return this.lives.map(({ output }, index) => `== life ${index + 1}\n${output}`).join('\n');
  }

  async start(): Promise<void> {
    const { args, env } = this.describe(this.lives.length + 1);
    const child = new Child(args, { env });
    this.lives.push(child);
    this.living = child;
    await child.printed(this.ready);
    void child.exited.then(() => {
      if (this.living !== child) return;
      this.living = undefined;
      this.deaths.push(child.output);
    });
  }

  async kill(): Promise<void> {
    const child = this.living;
    this.living = undefined;
    await child?.kill('SIGKILL');
  }
}
