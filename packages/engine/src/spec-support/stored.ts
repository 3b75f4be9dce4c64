import { decide, PartsNeeded, type Decided, type InstanceState } from '../index.ts';

/** An instance as a server keeps it: JSON for the head and for each part, and nothing in memory between commands. */
export class StoredInstance {
  head: string | undefined;
  readonly parts = new Map<string, string>();
  /** The bytes of parts that the last command read and wrote. */
  partBytes = 0;

  /** Loads the head alone, and each part only once the engine asks for it. */
  decide(...[process, , command, context]: Parameters<typeof decide>): Decided {
    const needed: string[] = [];
    for (;;) {
      const state = this.load(needed);
      const loaded = { ...state?.parts };
      try {
        const decided = decide(process, state, command, context);
        if (!('rejection' in decided)) this.save(decided.state, loaded);
        return decided;
      } catch (error) {
        if (!(error instanceof PartsNeeded)) throw error;
        const wrong = error.names.find((name) => !this.parts.has(name) || needed.includes(name));
        if (wrong !== undefined) throw new Error(`The engine asked for "${wrong}", which is gone.`, { cause: error });
        for (const name of error.names) needed.push(name);
      }
    }
  }

  load(names: Iterable<string> = this.parts.keys()): InstanceState | undefined {
    if (this.head === undefined) return undefined;
    const state = JSON.parse(this.head) as InstanceState;
    for (const name of names) state.parts[name] = JSON.parse(this.parts.get(name) ?? '');
    return state;
  }

  save(state: InstanceState, loaded: InstanceState['parts'] = {}): void {
    this.head = JSON.stringify({ ...state, parts: {} });
    this.partBytes = Object.keys(loaded).reduce((sum, name) => sum + (this.parts.get(name)?.length ?? 0), 0);
    for (const [name, value] of Object.entries(state.parts)) {
      if (value === undefined) this.parts.delete(name);
      else if (value !== loaded[name]) {
        const text = JSON.stringify(value);
        this.parts.set(name, text);
        this.partBytes += text.length;
      }
    }
  }
}
