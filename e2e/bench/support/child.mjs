import { fork } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';

const PRELOAD = new URL('./end-with-parent.mjs', import.meta.url).href;

/**
 * Starts a Node program that cannot outlive this one. Of our environment it gets only PATH and TMPDIR, so that none of
 * the developer's settings changes a limit, names another database or turns on a peer's telemetry.
 * @param {URL} program
 */
export function startChild(program, { args = [], env, stdio }) {
  const child = fork(program, args, {
    cwd: tmpdir(),
    env: { PATH: process.env.PATH, TMPDIR: process.env.TMPDIR, ...env },
    execArgv: ['--import', PRELOAD],
    // Unlike JSON, it keeps NaN.
    serialization: 'advanced',
    stdio: [...stdio, 'ipc'],
  });
  const ended = once(child, 'close');
  const kill = async () => {
    child.kill('SIGKILL');
    await ended;
  };
  return { child, ended, kill };
}
