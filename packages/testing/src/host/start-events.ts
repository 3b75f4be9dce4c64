import { nextOccurrence, type Process, type Schedule } from '@millrace/bpmn';
import { startTriggersOf } from '@millrace/engine';

export interface StartEvent {
  processId: string;
  elementId: string;
}

export interface StartTimer extends StartEvent {
  schedule: Schedule;
}

interface NamedStart extends StartEvent {
  kind: 'message' | 'signal';
  name: string;
}

/** The start events of each process's latest version. */
export class StartEvents {
  private named: NamedStart[] = [];
  private armed: StartTimer[] = [];

  get timers(): readonly StartTimer[] {
    return this.armed;
  }

  replace(process: Process, now: number): void {
    const processId = process.id;
    this.named = this.named.filter((start) => start.processId !== processId);
    this.armed = this.armed.filter((start) => start.processId !== processId);
    for (const trigger of startTriggersOf(process, now)) {
      if (trigger.kind === 'timer') this.armed.push({ processId, ...trigger });
      else this.named.push({ processId, ...trigger });
    }
  }

  listeningFor(kind: NamedStart['kind'], name: string): StartEvent[] {
    return this.named.filter((start) => start.kind === kind && start.name === name);
  }

  fired(timer: StartTimer, now: number): void {
    const { cycle, dueAt } = timer.schedule;
    const next = cycle && nextOccurrence(cycle, dueAt, now);
    if (next) timer.schedule = next;
    else this.armed = this.armed.filter((other) => other !== timer);
  }
}
