import { execFile, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { ROOT } from '../../scripts/workspaces.mjs';
import { isolated, type Env } from './child.ts';

export interface CommandResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface CommandOptions {
  env?: Env;
  cwd?: string;
  /** Its standard input. */
  input?: string;
}

let built: Promise<string> | undefined;

/** The path of the command, built from today's source. After `npm run build` that takes no time. */
export function builtCommand(): Promise<string> {
  built ??= promisify(execFile)(process.execPath, [join(ROOT, 'scripts/build.mjs')]).then(() =>
    join(ROOT, 'bin/millrace.js'),
  );
  return built;
}

/**
 * A port that nothing listens on. It is below those that the system hands out, so that while a server is down, neither
 * another spec's server nor a client's own end of a connection takes it.
 */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(22_000, 32_000);
    const probe = createServer().listen(port, '127.0.0.1');
    try {
      await once(probe, 'listening');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') continue;
      throw error;
    }
    await once(probe.close(), 'close');
    return port;
  }
}

/** Runs `millrace` to its end. Unless `env` names a server, MILLRACE_URL is a free port, never the default address. */
export async function runCommand(
  args: string[],
  { env, cwd = ROOT, input }: CommandOptions = {},
): Promise<CommandResult> {
  const MILLRACE_URL = env?.MILLRACE_URL || `http://127.0.0.1:${await freePort()}`;
  const child = spawn(process.execPath, [await builtCommand(), ...args], {
    cwd,
    env: isolated({ ...env, MILLRACE_URL }),
  });
  child.stdin.on('error', () => undefined).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}
