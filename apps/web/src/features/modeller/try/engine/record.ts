import { addDuration, isActivity, type Process } from '@millrace/bpmn';
import { activeElements, openWaits, rootVariables, type Event } from '@millrace/engine';
import { parseScenario, runScenario, scenarioHostOn, selectWork, writeScenario } from '@millrace/testing';
import type { Action, Expectation, Instance } from '@millrace/testing';
import { isoDuration, UNITS } from '../durations.ts';
import type { Move, RunRequest } from '../snapshot.ts';
import { Session } from './session.ts';
import { Sources } from './sources.ts';

const MAX_CHECKED_PER_MOVE = 5;
const MAX_CHECKED_AT_THE_END = 20;

function idsOf({ history, process }: Instance, type: Event['type']): string[] {
  return history
    .flatMap(({ events }) => events)
    .flatMap((event) => (event.type === type && 'elementId' in event ? (event.elementId ?? []) : []))
    .filter((id) => id !== process.root.id);
}

function countsOf(ids: string[], neverSeen: string[] = []): Record<string, number> {
  const counts = new Map<string, number>();
  for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1);
  for (const id of neverSeen) if (!counts.has(id)) counts.set(id, 0);
  return Object.fromEntries(counts);
}

/** A gateway that is added or taken out changes nothing by itself, so none is counted. */
const isCounted = ({ nodes }: Process, id: string): boolean => nodes.get(id)?.kind.endsWith('Gateway') !== true;

/** Where the run could have gone next, so that the scenario notices when it goes there as well. */
function turningsOf(process: Process, completed: string[]): string[] {
  const reached = new Set(completed);
  const passed = new Set(completed);
  for (const id of reached) {
    if (!passed.has(id) && isCounted(process, id)) continue;
    for (const { targetId } of process.nodes.get(id)?.outgoing ?? []) reached.add(targetId);
  }
  return [...reached].filter((id) => isCounted(process, id));
}

function standingOf({ state }: Instance): Expectation {
  if (state.status !== 'running') return { status: state.status };
  const incidents = openWaits(state, 'incident').map(({ elementId }) => elementId);
  return { active: activeElements(state), ...(incidents.length > 0 && { incidents }) };
}

function outcomeOf(instance: Instance): Expectation {
  const { process, state } = instance;
  const [completed, terminated] = [idsOf(instance, 'ElementCompleted'), idsOf(instance, 'ElementTerminated')];
  const handlers = [...new Set(completed)].filter((id) => {
    const node = process.nodes.get(id);
    return node && isActivity(node) && node.isForCompensation;
  });
  const variables = structuredClone(rootVariables(state));
  return {
    status: state.status,
    ...standingOf(instance),
    completed: countsOf(
      completed.filter((id) => isCounted(process, id)),
      turningsOf(process, completed),
    ),
    ...(terminated.length > 0 && { terminated: countsOf(terminated) }),
    ...(handlers.length > 1 && { order: handlers }),
    ...(Object.keys(variables).length > 0 && { variables }),
  };
}

/** Makes a run's moves again, and notes between them what must stay true. */
class Recorder {
  readonly steps: Action[] = [];
  private readonly noted = new Map<string, string>();

  constructor(private readonly session: Session) {}

  async record(move: Move, isLast: boolean): Promise<void> {
    if (move.kind === 'complete' || move.kind === 'fail' || move.kind === 'throw') await this.noteInputs(move);
    await this.make(move.kind === 'advance' ? await this.stopShort(move) : move);
    if (isLast) return;
    const changed = this.session.host
      .instances()
      .filter((instance) => this.noted.get(instance.key) !== JSON.stringify(standingOf(instance)));
    for (const instance of changed) this.noted.set(instance.key, JSON.stringify(standingOf(instance)));
    for (const instance of changed.slice(0, MAX_CHECKED_PER_MOVE)) this.expect(instance, standingOf(instance));
  }

  finish(): void {
    const all = this.session.host.instances();
    for (const instance of all.slice(0, MAX_CHECKED_AT_THE_END)) this.expect(instance, outcomeOf(instance));
    if (all.length === 1) return;
    const instances = countsOf(
      all.map(({ process }) => process.id),
      this.session.sources.processes.map(({ id }) => id),
    );
    this.steps.push({ kind: 'expect', expectation: { instances } });
  }

  private async make(move: Move): Promise<void> {
    const misfit = await this.session.make(move);
    if (misfit) throw new Error(misfit.message);
    this.steps.push(move);
  }

  private expect(instance: Instance, expectation: Expectation): void {
    this.steps.push({ kind: 'expect', ...this.session.targetOf(instance), expectation });
  }

  /** What input mappings give a step shows nowhere else. */
  private async noteInputs(move: Move & { kind: 'complete' | 'fail' | 'throw' }): Promise<void> {
    const { host } = this.session;
    const { element, where, nth = 1 } = move;
    const work = selectWork(await scenarioHostOn(host).work(element), move);
    const instance = host.instance(work.executionId);
    const names = instance?.process.nodes.get(element)?.inputs.map(({ target: [name] }) => name) ?? [];
    const mapped = Object.entries(work.variables).filter(([name]) => names.includes(name));
    if (!instance || mapped.length === 0 || nth > 1) return;
    this.expect(instance, { sees: { element, where, variables: structuredClone(Object.fromEntries(mapped)) } });
  }

  /** A timer that is made shorter would still have fired by the end of the skip. So it is checked a second before. */
  private async stopShort(move: Move & { kind: 'advance' }): Promise<Move> {
    const { host } = this.session;
    const end = addDuration(host.now, move.duration);
    const due = host.waits('timer').find(({ wait }) => wait.dueAt === end && wait.purpose === undefined);
    if (!due || end - host.now <= UNITS.second) return move;
    await this.make({ kind: 'advance', duration: isoDuration(end - host.now - UNITS.second) });
    const { elementId } = due.wait;
    const fired = idsOf(due.instance, 'ElementCompleted').filter((id) => id === elementId);
    this.expect(due.instance, { completed: countsOf(fired, [elementId]) });
    return { kind: 'advance', duration: isoDuration(UNITS.second) };
  }
}

/** The run as a scenario's text. It names its files without folders, and has passed once when it is given. */
export async function recordScenario({ files, diagram, clock, moves }: RunRequest, name: string): Promise<string> {
  const sources = new Sources(files, diagram, Date.parse(clock));
  const recorder = new Recorder(new Session(sources, clock));
  for (const [index, move] of moves.entries()) await recorder.record(move, index === moves.length - 1);
  recorder.finish();
  const text = writeScenario({ name, clock, deploy: sources.files.map((file) => file.name), steps: recorder.steps });

  const load = (path: string): { name: string; content: string } =>
    sources.files.find((file) => file.name === path) ?? { name: path, content: '' };
  const { failure } = await runScenario(parseScenario(text), { load });
  if (failure) throw new Error(failure.message);
  return text;
}
