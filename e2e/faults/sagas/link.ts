import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

export type Direction = 'request' | 'reply';

/** The bytes are lost either way. A connection that is cut closes; a silent one stays open and carries nothing more. */
export type Fate = 'cut' | 'silence';

/** Made for each connection, so that it can remember what it has seen there. */
export type Trap = () => (bytes: Buffer, direction: Direction) => Fate | undefined;

interface Connection {
  sockets: Socket[];
  isSilent: boolean;
  watch?: ReturnType<Trap>;
}

/** A TCP relay on loopback, which a spec can make fail. */
export class Link {
  private readonly connections = new Set<Connection>();
  private readonly server = createServer({ allowHalfOpen: true, noDelay: true }, (near) => this.relay(near));
  private trap: Trap | undefined;

  private constructor(private readonly target: { host: string; port: number }) {}

  static async to(host: string, port: number): Promise<Link> {
    const link = new Link({ host, port });
    await once(link.server.listen(0, '127.0.0.1'), 'listening');
    return link;
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  /** Shows it all the traffic from now on, in place of the last one. */
  setTrap(trap: Trap | undefined): void {
    this.trap = trap;
    for (const connection of this.connections) connection.watch = trap?.();
  }

  /** Resets the connections that are open, or only the silent ones, and says how many. New ones work. */
  cut(which: 'all' | 'silent' = 'all'): number {
    const chosen = [...this.connections].filter(({ isSilent }) => isSilent || which === 'all');
    for (const connection of chosen) this.end(connection);
    return chosen.length;
  }

  /** Silences the connections that are open, and says how many. Neither end learns even that the other has closed. */
  silence(): number {
    for (const connection of this.connections) connection.isSilent = true;
    return this.connections.size;
  }

  async close(): Promise<void> {
    const closed = once(this.server.close(), 'close');
    this.cut();
    await closed;
  }

  private end(connection: Connection): void {
    this.connections.delete(connection);
    for (const socket of connection.sockets) socket.destroy();
  }

  private relay(near: Socket): void {
    const far = connect({ ...this.target, allowHalfOpen: true, noDelay: true });
    const connection: Connection = { sockets: [near, far], isSilent: false, watch: this.trap?.() };
    this.connections.add(connection);
    this.forward(connection, near, far, 'request');
    this.forward(connection, far, near, 'reply');
  }

  private forward(connection: Connection, from: Socket, to: Socket, direction: Direction): void {
    from.on('data', (bytes) => {
      if (connection.isSilent) return;
      const fate = connection.watch?.(bytes, direction);
      if (fate === 'cut') this.end(connection);
      else if (fate === 'silence') connection.isSilent = true;
      else to.write(bytes);
    });
    from.on('end', () => connection.isSilent || to.end());
    from.on('error', () => connection.isSilent || this.end(connection));
    from.on('close', () => to.destroyed && this.connections.delete(connection));
  }
}
