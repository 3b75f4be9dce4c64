// Node has no flock. What it has is a listening socket, which the kernel closes when its process ends, however it
// ends. So the lock is a socket in `lock/`, and it is held for exactly as long as connecting to it succeeds.
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, realpath, rename, rm, symlink } from 'node:fs/promises';
import { connect, createServer, type Server } from 'node:net';
import { join } from 'node:path';
import { DataFolderLockedError, systemErrorCode } from './errors.ts';

export type Unlock = () => Promise<void>;

/** A socket's path may have 103 bytes on macOS, of which the lock's own folder and name take up to 40. */
const LONGEST_FOLDER_PATH = 60;

async function listen(address: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(address), 'listening');
  return server;
}

async function stopListening(server: Server): Promise<void> {
  await once(server.close(), 'close');
}

async function isHeld(address: string): Promise<boolean> {
  const socket = connect(address);
  try {
    await once(socket, 'connect');
    return true;
  } catch (error) {
    // Anything else, such as the full backlog of a suspended holder, is no proof that it is gone.
    return !['ECONNREFUSED', 'ENOENT', 'ENOTSOCK'].includes(systemErrorCode(error) ?? '');
  } finally {
    socket.destroy();
  }
}

/** A folder can be renamed over an empty one but not over a full one, so of many contenders exactly one succeeds. */
async function moveIntoPlace(candidate: string, lockDir: string): Promise<boolean> {
  try {
    await rename(candidate, lockDir);
    return true;
  } catch (error) {
    if (['ENOTEMPTY', 'EEXIST'].includes(systemErrorCode(error) ?? '')) return false;
    throw error;
  }
}

/** `shortDir` is the same folder as `dataDir`, by a path that is short enough for a socket. */
async function lockWithSocketFile(dataDir: string, shortDir: string): Promise<Unlock> {
  // Never used twice, so removing a dead holder's socket cannot remove its successor's.
  const id = randomBytes(5).toString('hex');
  const socketName = `${process.pid}-${id}`;
  const candidate = join(shortDir, `lock-${id}`);
  const lockDir = join(shortDir, 'lock');
  await mkdir(candidate);
  let server: Server | undefined;
  try {
    server = await listen(join(candidate, socketName));
    while (!(await moveIntoPlace(candidate, lockDir))) {
      for (const holder of await readdir(lockDir)) {
        if (await isHeld(join(lockDir, holder))) throw new DataFolderLockedError(dataDir, holder.split('-')[0]);
        await rm(join(lockDir, holder), { force: true, recursive: true });
      }
    }
  } catch (error) {
    server?.close();
    await rm(candidate, { force: true, recursive: true });
    throw error;
  }
  return async () => {
    await rm(join(dataDir, 'lock', socketName), { force: true });
    await stopListening(server);
  };
}

/** On Windows a pipe's name is exclusive and ends with its process, which is all that is needed. */
async function lockWithPipe(dataDir: string): Promise<Unlock> {
  const folder = (await realpath(dataDir)).toLowerCase();
  try {
    const server = await listen(`\\\\.\\pipe\\millrace-${createHash('sha256').update(folder).digest('hex')}`);
    return () => stopListening(server);
  } catch (error) {
    throw systemErrorCode(error) === 'EADDRINUSE' ? new DataFolderLockedError(dataDir) : error;
  }
}

export async function lockFolder(dataDir: string): Promise<Unlock> {
  if (process.platform === 'win32') return lockWithPipe(dataDir);
  if (Buffer.byteLength(dataDir) <= LONGEST_FOLDER_PATH) return lockWithSocketFile(dataDir, dataDir);
  const shortcuts = await mkdtemp('/tmp/millrace-');
  try {
    await symlink(dataDir, join(shortcuts, 'data'));
    return await lockWithSocketFile(dataDir, join(shortcuts, 'data'));
  } finally {
    await rm(shortcuts, { force: true, recursive: true });
  }
}
