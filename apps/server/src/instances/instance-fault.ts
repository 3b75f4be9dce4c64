/**
 * What one instance is to blame for: its stored state cannot be read, or code that does no I/O has thrown on it. A
 * failure of the database or the network is never one, so an outage sets nothing aside.
 */
export class InstanceFault extends Error {
  override readonly name: string = 'InstanceFault';
  readonly instanceKey: string;
  /** How often the instance had been rebuilt. After another rebuilding, this fault says nothing about it. */
  readonly rebuilds: number;
  /** The type of the command that was being decided. */
  command?: string;

  constructor(
    { key, rebuilds }: { key: string; rebuilds: number },
    readonly kind: 'damaged' | 'threw',
    cause: unknown,
  ) {
    super(cause instanceof Error ? cause.message : String(cause), { cause });
    this.instanceKey = key;
    this.rebuilds = rebuilds;
    if (cause instanceof Error) this.stack = cause.stack;
  }
}
