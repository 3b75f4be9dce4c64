/** What an expression sees at one stage of an element's life. */
export class Scope {
  /** `owner` is the element whose own variables `names` are. It is empty for the process, which has all the rest. */
  constructor(
    readonly processId: string,
    readonly owner = '',
    private readonly names: ReadonlySet<string> = new Set(),
    /** Names that the engine gives here, and that no one can rename. */
    private readonly given: readonly string[] = [],
    private readonly parent?: Scope,
  ) {}

  with(owner: string, names: readonly string[]): Scope {
    return names.length > 0 ? new Scope(this.processId, owner, new Set(names), [], this) : this;
  }

  withGiven(...names: string[]): Scope {
    return new Scope(this.processId, this.owner, new Set(), names, this);
  }

  get givenNames(): string[] {
    return [...this.given, ...(this.parent?.givenNames ?? [])];
  }

  /** Whose variable of that name is meant here. */
  ownerOf(name: string): string {
    return this.names.has(name) ? this.owner : (this.parent?.ownerOf(name) ?? '');
  }

  keyOf(name: string): string {
    return variableKey(this.processId, this.ownerOf(name), name);
  }
}

export const variableKey = (processId: string, owner: string, name: string): string =>
  JSON.stringify([processId, owner, name]);

export const LOOP_COUNTS = [
  'numberOfInstances',
  'numberOfActiveInstances',
  'numberOfCompletedInstances',
  'numberOfTerminatedInstances',
];
