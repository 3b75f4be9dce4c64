import type { Process } from '@millrace/bpmn';
import { touchedSerials } from '@millrace/engine';
import type { Accepted, Address, InstanceState, Recorded, Wait, WaitOf } from '@millrace/engine';

export interface Instance {
  key: string;
  process: Process;
  state: InstanceState;
  history: Recorded[];
  historyBytes: number;
}

export interface OpenWait<Kind extends Wait['kind'] = Wait['kind']> {
  key: string;
  instance: Instance;
  wait: WaitOf<Kind>;
}

const waitKey = (instance: Instance, serial: number): string => `${instance.key}.${serial}`;

const isOfKind = <Kind extends Wait['kind']>(open: OpenWait, kind: Kind): open is OpenWait & OpenWait<Kind> =>
  open.wait.kind === kind;

/** The instances and their open waits, each in the order of creation. */
export class Instances {
  private readonly byKey = new Map<string, Instance>();
  private readonly latestRuns = new Map<string, Instance>();
  private readonly open = new Map<string, OpenWait>();

  get nextKey(): string {
    return String(this.byKey.size + 1);
  }

  all(): Instance[] {
    return [...this.byKey.values()];
  }

  find(address: Address): Instance | undefined {
    return 'instanceKey' in address ? this.byKey.get(address.instanceKey) : this.latestRuns.get(address.workflowId);
  }

  create(process: Process, accepted: Accepted, inherited: Recorded[] = []): Instance {
    const historyBytes = inherited.reduce((sum, { events }) => sum + JSON.stringify(events).length, 0);
    const instance: Instance = { key: this.nextKey, process, state: accepted.state, history: inherited, historyBytes };
    this.byKey.set(instance.key, instance);
    this.latestRuns.set(accepted.state.identity.workflowId, instance);
    this.record(instance, accepted);
    return instance;
  }

  record(instance: Instance, { at, events, state }: Accepted): void {
    instance.state = state;
    instance.history.push({ at, events });
    instance.historyBytes += JSON.stringify(events).length;
    const inherited = events[0]?.type === 'InstanceReset' ? Object.keys(state.waits).map(Number) : [];
    for (const serial of [...inherited, ...touchedSerials(events)]) {
      const key = waitKey(instance, serial);
      const wait = state.waits[serial];
      if (wait) this.open.set(key, { key, instance, wait });
      else this.open.delete(key);
    }
  }

  waits<Kind extends Wait['kind']>(...kinds: Kind[]): OpenWait<Kind>[] {
    const found: OpenWait<Kind>[] = [];
    for (const open of this.open.values()) for (const kind of kinds) if (isOfKind(open, kind)) found.push(open);
    return found;
  }

  wait<Kind extends Wait['kind']>(kind: Kind, key: string): OpenWait<Kind> | undefined {
    const open = this.open.get(key);
    return open && isOfKind(open, kind) ? open : undefined;
  }
}
