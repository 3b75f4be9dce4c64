import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** A COMMIT in the wire protocol, and the answer that it went through. */
const COMMIT = 'Q\0\0\0\x0bCOMMIT\0';
const COMMITTED = 'C\0\0\0\x0bCOMMIT\0';

/** Either way the node's connection breaks. A commit that is held back leaves its transaction open on the server. */
type Mishap = 'lose the answer' | 'lose the commit' | 'hold the commit back';

/** Sends on what was held back, and resolves with whether it committed. */
type Release = () => Promise<boolean>;

interface Trap {
  text: string;
  mishap: Mishap;
  /** Called just before the connection breaks. */
  spring(release: Release): void;
}

/** A network between a node and PostgreSQL, which a spec can make fail. */
export async function startDatabaseProxy(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port), noDelay: true };
  const sockets = new Set<Socket>();
  const silent = new WeakSet<Socket>();
  let trap: Trap | undefined;
  let isDown = false;

  function relay(near: Socket) {
    if (isDown) return void near.resetAndDestroy();
    const far = connect(target);
    let [transaction, isDetached] = ['', false];
    for (const [socket, other] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(socket);
      socket.on('error', () => undefined);
      socket.on('close', () => {
        sockets.delete(socket);
        if (!isDetached && !silent.has(socket)) other.end();
      });
    }
    const deliver = (bytes: Buffer) =>
      new Promise<boolean>((resolve) => {
        let answers = '';
        far.on('close', () => resolve(answers.includes(COMMITTED)));
        far.on('data', (answer) => (answers += answer.toString('latin1'))).end(bytes);
      });

    far.on('data', (bytes) => isDetached || silent.has(far) || near.write(bytes));
    near.on('data', (bytes) => {
      if (isDetached || silent.has(near)) return;
      transaction += bytes.toString('latin1');
      const isCommit = transaction.endsWith(COMMIT);
      const due = isCommit && trap && transaction.includes(trap.text) ? trap : undefined;
      if (isCommit || transaction.endsWith('ROLLBACK\0')) transaction = '';
      if (!due) return void far.write(bytes);
      [trap, isDetached] = [undefined, true];
      if (due.mishap === 'lose the commit') far.destroy();
      void Promise.resolve(due.mishap === 'lose the answer' && deliver(bytes)).then(() => {
        due.spring(() => deliver(bytes));
        near.destroy();
      });
    });
  }

  const server = createServer({ noDelay: true }, relay);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.port = String((server.address() as AddressInfo).port);
  const cut = () => sockets.forEach((socket) => socket.destroy());

  return {
    url: url.href,
    /** Resolves when it has befallen the next transaction that sends this text. */
    befall: (mishap: Mishap, text: string) =>
      new Promise<Release>((spring) => {
        trap = { text, mishap, spring };
      }),
    /** The connections that are open carry nothing more, and do not close. New ones work. */
    silence: () => sockets.forEach((socket) => silent.add(socket)),
    goDown() {
      isDown = true;
      cut();
    },
    comeBack() {
      isDown = false;
    },
    close() {
      server.close();
      cut();
    },
  };
}

export type DatabaseProxy = Awaited<ReturnType<typeof startDatabaseProxy>>;
