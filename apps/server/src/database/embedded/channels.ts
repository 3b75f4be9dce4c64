const LISTEN_STATEMENT = /(?:^|;|\*\/|--.*\n)\s*(un)?listen\s*(?:"((?:[^"]|"")+)"|([^\s;"/-]+))/gi;

interface Change {
  listen: boolean;
  /** Nothing means every channel. */
  channel: string | undefined;
}

/** The channels that one connection listens on. As in PostgreSQL, a change counts once its transaction commits. */
export class Channels {
  readonly names = new Set<string>();
  private sent: Change[] = [];
  private uncommitted: Change[] = [];

  noteSql(sql: string): void {
    for (const [, un, quoted, bare = ''] of sql.matchAll(LISTEN_STATEMENT)) {
      const channel = quoted?.replaceAll('""', '"') ?? bare.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
      this.sent.push({ listen: !un, channel: bare === '*' ? undefined : channel });
    }
  }

  /** The tag of a finished command tells which of the statements that were sent really ran. */
  noteCompleted(tag: string): void {
    if (tag === 'LISTEN' || tag === 'UNLISTEN') this.uncommitted.push(...this.sent.splice(0, 1));
    else if (tag === 'DISCARD ALL') this.uncommitted.push({ listen: false, channel: undefined });
  }

  /** Ends a transaction, and says whether the channels changed. */
  settle(committed: boolean): boolean {
    const changes = committed ? this.uncommitted : [];
    this.sent = [];
    this.uncommitted = [];
    for (const { listen, channel } of changes) {
      if (channel === undefined) this.names.clear();
      else if (listen) this.names.add(channel);
      else this.names.delete(channel);
    }
    return changes.length > 0;
  }
}
