import assert from 'node:assert/strict';
import type { MemoryHost } from '@millrace/testing';
import {
  allEffects,
  decide,
  evidenceOf,
  fold,
  openWaits,
  type Command,
  type Decided,
  type Event,
  type InstanceState,
} from '../index.ts';
import { StoredInstance } from '../spec-support/stored.ts';
import { valuesOf } from '../state/variables.ts';

const throughJson = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

/** Comparing the text is quick, and only a difference in it needs a closer look. */
function assertSame(actual: unknown, expected: unknown, what: string): void {
  if (JSON.stringify(actual) === JSON.stringify(expected)) return;
  assert.deepEqual(throughJson(actual), throughJson(expected), what);
}

interface Dossier {
  stored: StoredInstance;
  /** Each command's events, as JSON. */
  history: string[];
  folded?: InstanceState;
  /** The operation keys that have been completed, and those that have been undone. */
  spent: Set<string>;
}

function checkCounts(state: InstanceState): void {
  const activations = Object.values(state.activations);
  const iterations = activations.reduce((sum, { role, children }) => sum + (role === 'loop' ? children.length : 0), 0);
  assert.equal(state.iterations, iterations, 'The count of iterations has drifted');
  const bytes = activations
    .filter(({ role }) => role !== 'snapshot' && role !== 'doubt')
    .flatMap((activation) => Object.entries(valuesOf(state, activation)))
    .reduce((sum, [name, value]) => sum + name.length + JSON.stringify(value).length, 0);
  const gathered = Object.entries(state.parts)
    .filter(([name, value]) => name.startsWith('result/') && value !== undefined)
    .reduce((sum, [, value]) => sum + JSON.stringify(value).length, 0);
  assert.equal(state.variableBytes, bytes + gathered, 'The size of the variables has drifted');
}

function checkEnded(state: InstanceState): void {
  assert.deepEqual(state.waits, {}, 'An ended instance still waits');
  assert.deepEqual(Object.keys(state.activations), ['0'], 'An ended instance has open elements');
  assert.deepEqual(state.deferred, []);
  const open = allEffects(state).filter((effect) => effect.state === 'intended' || effect.state === 'submitted');
  assert.deepEqual(open, [], 'An ended instance has effects that are still under way');
  const loopParts = Object.keys(throughJson(state.parts)).filter((name) =>
    /^(items|result|evidence|grant)\//.test(name),
  );
  assert.deepEqual(loopParts, [], 'An ended instance keeps the data of a loop or an approval');
}

/** An effect happens once, and is undone once. Only an interrupted handler may do its work again. */
function checkOperationKeys({ spent }: Dossier, events: Event[]): void {
  for (const event of events) {
    const isWork = event.type === 'JobCreated' && event.compensates === undefined && event.asksAbout === undefined;
    if (!isWork && event.type !== 'ActivityCompensated') continue;
    const key = `${event.type} ${event.operationKey}`;
    assert.ok(!spent.has(key), `${key} of "${event.elementId}" came twice`);
    spent.add(key);
  }
}

/** A refund must not overtake its charge, and no one is asked about an attempt that is still running. */
function checkNothingOvertakes(state: InstanceState): void {
  const jobs = openWaits(state, 'job');
  for (const { serial, operationKey } of jobs.filter(({ status }) => status === 'running')) {
    const overtaking = jobs.filter(
      ({ compensates, asksAbout }) => compensates === operationKey || asksAbout === serial,
    );
    assert.deepEqual(overtaking, [], `A job overtakes the running attempt of job ${serial}`);
  }
  const keys = jobs.flatMap(({ effect, operationKey, interrupted, status }) =>
    effect !== undefined && (!interrupted || status === 'running') ? [operationKey] : [],
  );
  assert.equal(new Set(keys).size, keys.length, 'Two jobs are at work on one effect');
  const doubtful = allEffects(state).filter((effect) => effect.state === 'unknown' || effect.state === 'partial');
  assert.equal(state.ledger?.doubtful ?? 0, doubtful.length, 'The count of doubtful effects has drifted');
}

/** An open approval's revision stands for the evidence as it is now. */
function checkApprovals(state: InstanceState): void {
  for (const task of openWaits(state, 'task').filter(({ approval }) => approval)) {
    assertSame(
      state.parts[`evidence/${task.serial}`],
      evidenceOf(state, task),
      'The evidence has changed within a revision',
    );
  }
}

/** Decides each command twice, in memory and as a server does, and checks the results against the history. */
export class Referee {
  readonly seen = new Set<string>();
  private readonly revived = new Set<string>();
  private readonly records = new Map<string, Dossier>();

  readonly decide: typeof decide = (process, state, command, context): Decided => {
    const record = this.records.get(context.instanceKey) ?? this.newDossier(command);
    const fromStore = record.stored.decide(process, state, command, context);
    const decided = decide(process, state, command, context);
    if ('rejection' in decided || 'rejection' in fromStore) {
      assertSame(fromStore, decided, 'The stored state gave another answer');
      if (state) assertSame(state, record.folded, 'A refused command changed the state');
      return decided;
    }
    this.records.set(context.instanceKey, record);
    const { at, events, followUps } = decided;
    assertSame([fromStore.events, fromStore.followUps], [events, followUps], 'The stored state gave other events');
    record.history.push(JSON.stringify({ at, events }));
    record.folded = fold([throughJson({ at, events })], record.folded);
    assertSame(record.folded, decided.state, 'The fold of the history is not the state');
    assertSame(record.stored.load(), decided.state, 'The stored state is not the state');
    checkCounts(decided.state);
    checkNothingOvertakes(decided.state);
    checkApprovals(decided.state);
    checkOperationKeys(record, events);
    if (decided.state.status !== 'running') checkEnded(decided.state);
    const { nodes } = command.type === 'Migrate' ? command.process : process;
    for (const event of events)
      this.seen.add(event.type === 'ElementCompleted' ? (nodes.get(event.elementId)?.kind ?? '') : event.type);
    return decided;
  };

  /** A run that a reset starts has the beginning of the old one's history. */
  private newDossier(command: Command): Dossier {
    const dossier: Dossier = { stored: new StoredInstance(), history: [], spent: new Set() };
    if (command.type !== 'Reset') return dossier;
    for (const text of this.records.get(command.origin.from)?.history ?? []) {
      if (dossier.folded?.events === command.origin.toEvent) break;
      dossier.history.push(text);
      dossier.folded = fold([JSON.parse(text)], dossier.folded);
    }
    if (dossier.folded && !command.origin.wasOpen) this.revived.add(dossier.folded.identity.workflowId);
    if (dossier.folded) dossier.stored.save(throughJson(dossier.folded));
    return dossier;
  }

  /** Once no follow-up is left, nothing may be stuck, and no call may have lost its other half. */
  checkQuiet(host: MemoryHost): void {
    const running = host.instances().filter(({ state }) => state.status === 'running');
    const calls = running.flatMap(({ state }) => openWaits(state, 'child').map(({ workflowId }) => workflowId));
    const called = running.flatMap(
      ({
        state: {
          identity: { caller, workflowId },
        },
      }) => {
        const parent = caller && host.instance(caller.instanceKey);
        // A reset of a called workflow that had ended runs with no one waiting for it.
        if (!calls.includes(workflowId) && this.revived.has(workflowId)) return [];
        const mayOutlive = [...(parent?.process.nodes.values() ?? [])].some(
          (node) => 'parentClose' in node && node.parentClose !== 'terminate',
        );
        return parent && (calls.includes(workflowId) || !mayOutlive) ? [workflowId] : [];
      },
    );
    assert.deepEqual(called.toSorted(), calls.toSorted(), 'The calls and the called instances differ');

    for (const { state, process, history } of running) {
      assert.deepEqual(openWaits(state, 'question'), [], 'An error or escalation got no answer');
      if (openWaits(state, 'incident').some(({ retry }) => retry.stage === 'limit')) continue;
      assert.deepEqual(state.deferred, [], 'Steps were put off and forgotten');
      const activations = Object.values(state.activations);
      const wasMoved = history.some(({ events }) => events[0]?.type === 'InstanceModified');
      const undoing = activations.flatMap(({ id, compensation: plan }) =>
        plan ? [id, plan.waiter?.activation, ...plan.targets] : [],
      );
      for (const { id, elementId, role, children, waits, triggered, parent, tokens = {} } of activations) {
        const isAdHoc = role === 'scope' && process.nodes.get(elementId)?.kind === 'adHocSubProcess';
        // A start event that has been triggered waits for its scope to get ready.
        if (triggered && state.activations[parent ?? 0]?.waits.length) continue;
        const isAtJoin = wasMoved && Object.keys(tokens).length > 0;
        assert.ok(
          children.length + waits.length > 0 || isAtJoin || isAdHoc || undoing.includes(id),
          `"${elementId}" is stuck`,
        );
      }
    }
  }

  /** Folds each whole history afresh. */
  checkHistories(host: MemoryHost): void {
    for (const { key, state } of host.instances()) {
      const history = this.records.get(key)?.history ?? [];
      assertSame(
        fold(history.map((text) => JSON.parse(text))),
        state,
        'The fold of the whole history is not the state',
      );
    }
  }
}
