// Holds what the clients were told against what the API shows afterwards. It shares no code with the server or the engine.
import { linesOf, type Line } from './log.ts';
import type { Fact, Observation, Run } from './observe.ts';
import { PAYMENTS, STEPS, STEPS_OF, UNDOES, type Payment, type Route, type Step, type Tokens } from './saga.ts';

export type FindingKind =
  | `${'start' | 'message' | 'completion' | 'timer'}-${'lost' | 'twice'}`
  | 'timer-early'
  | 'stuck'
  /** It was applied though it was refused or never sent, or a client saw it and now it is gone. */
  | 'phantom'
  | 'operation-key'
  | 'wrong-end'
  | 'broken-history'
  | 'unanswered'
  | 'unexpected-error';

export interface Finding {
  kind: FindingKind;
  saga: string;
  detail: string;
}

type Findings = Iterable<[FindingKind, string]>;

/** All that is known of one saga that exists. */
interface Case {
  lines: Line[];
  root: Run;
  children: Run[];
  observedAt: number;
}

const distinct = <Item>(items: Item[]) => [...new Set(items)];

const factsOf = (runs: Run[], type: string, elementId: string): Fact[] =>
  runs.flatMap(({ facts }) => facts).filter((fact) => fact.type === type && fact.elementId === elementId);

const attemptsOf = (lines: Line[], step: Step) => linesOf(lines, 'completing').filter((line) => line.step === step);

const completionsOf = ({ root, children }: Case, step: Step) => factsOf([root, ...children], 'JobCompleted', step);

/** The tokens in the variables of the saga, and of a child that may not have reported yet. */
const finalTokens = ({ root, children }: Case): Tokens => ({ ...children[0]?.tokens, ...root.tokens });

function* checkStart(lines: Line[], roots: Run[], children: Run[]): Findings {
  const [started] = linesOf(lines, 'started');
  if (linesOf(lines, 'starting').length === 0) {
    if (roots.length + children.length > 0) yield ['phantom', 'no client started it'];
  } else if (!started) {
    yield ['unanswered', 'its start was never acknowledged'];
  } else if (!roots.some(({ executionId }) => executionId === started.executionId)) {
    yield ['start-lost', `it was acknowledged as ${started.executionId}, which does not exist`];
  }
  if (roots.length > 1) yield ['start-twice', `it has ${roots.length} runs`];
  if (children.length > 1) yield ['start-twice', `it has ${children.length} children`];
}

function* checkMessage({ lines, root }: Case, payment: Payment): Findings {
  const sent = linesOf(lines, 'publishing').find((line) => line.payment === payment);
  const isAcknowledged = linesOf(lines, 'published').some((line) => line.payment === payment);
  const received = factsOf([root], 'MessageReceived', 'payment').flatMap(({ tokens }) => tokens[payment] ?? []);
  if (sent && !isAcknowledged) yield ['unanswered', `the ${payment} was never acknowledged`];
  if (received.length > 1) yield ['message-twice', `the ${payment} was received ${received.length} times`];
  for (const token of received) if (token !== sent?.token) yield ['phantom', `it received ${token}, never sent to it`];
  if (!sent || !isAcknowledged) return;
  if (!received.includes(sent.token)) yield ['message-lost', `${sent.token} is not in the history`];
  else if (root.tokens[payment] !== sent.token) yield ['message-lost', `${sent.token} is not in the variables`];
}

function* checkStep(known: Case, step: Step): Findings {
  const tokensOf = (type: 'completing' | 'completed' | 'refused') =>
    linesOf(known.lines, type).flatMap((line) => (line.step === step ? line.token : []));
  const [offered, acknowledged, refused] = [tokensOf('completing'), tokensOf('completed'), tokensOf('refused')];
  const recorded = completionsOf(known, step).map(({ tokens }) => tokens[step] ?? 'a result with no token');

  if (recorded.length > 1) yield ['completion-twice', `${step} is recorded as ${recorded.join(' and ')}`];
  else if (acknowledged.length > 1) yield ['completion-twice', `${acknowledged.join(' and ')} were acknowledged`];
  for (const token of acknowledged) {
    if (!recorded.includes(token)) yield ['completion-lost', `${token} is not in the history`];
    else if (!UNDOES[step] && finalTokens(known)[step] !== token)
      yield ['completion-lost', `${token} is not in the variables`];
  }
  for (const token of recorded) {
    if (!offered.includes(token)) yield ['phantom', `${step} is recorded as ${token}, which no worker sent`];
    if (refused.includes(token)) yield ['phantom', `${token} was refused, and is recorded`];
  }
}

function* checkOperationKeys({ lines }: Case): Findings {
  const keysOf = (step: Step) => distinct(attemptsOf(lines, step).map(({ operationKey }) => operationKey));
  for (const step of STEPS) {
    const [keys, undone] = [keysOf(step), UNDOES[step]];
    if (keys.length > 1) yield ['operation-key', `${step} ran under ${keys.join(' and ')}`];
    if (undone && attemptsOf(lines, step).some(({ compensates }) => !keysOf(undone).includes(compensates ?? '')))
      yield ['operation-key', `${step} was not given the key of ${undone}`];
  }
}

/** The worker chose the due time, and the next worker read its own clock, so the server's word is not needed. */
function* checkTimer(known: Case): Findings {
  const { lines, root, observedAt } = known;
  const fired = factsOf([root], 'TimerFired', 'hold');
  const captures = attemptsOf(lines, 'capture');
  const charged = completionsOf(known, 'charge')[0]?.tokens.charge;
  const dueAt = attemptsOf(lines, 'charge').find(({ token }) => token === charged)?.dueAt;
  if (fired.length > 1) yield ['timer-twice', `it fired ${fired.length} times`];
  const firstAt = Math.min(...[...fired, ...captures].map(({ at }) => at));
  if (dueAt === undefined) {
    if (charged === undefined && firstAt < Infinity) yield ['timer-early', 'it fired, though no charge has set it'];
    return;
  }
  if (firstAt < dueAt) yield ['timer-early', `it fired at least ${dueAt - firstAt} ms before it was due`];
  if (fired.length === 0 && dueAt < observedAt) yield ['timer-lost', `it is ${observedAt - dueAt} ms overdue`];
}

/** Whatever a client was shown had been committed, so it must still be so. */
function* checkSightings(known: Case): Findings {
  const { lines, root } = known;
  const final: Record<string, string> = finalTokens(known);
  const ends = linesOf(lines, 'ended');
  for (const { seen } of [...linesOf(lines, 'completing'), ...ends]) {
    for (const [name, token] of Object.entries(seen)) {
      if (!UNDOES[name as Step] && final[name] !== token) yield ['phantom', `a client saw ${token}, which is gone`];
    }
  }
  for (const { status } of ends) {
    if (status !== root.status) yield ['phantom', `its customer saw it ${status}, and it is ${root.status}`];
  }
}

function* checkEnd(known: Case, route: Route): Findings {
  const { lines, root, children } = known;
  const expected = STEPS_OF[route];
  for (const step of STEPS) {
    if (!expected.includes(step) && attemptsOf(lines, step).length > 0) yield ['wrong-end', `${step} ran`];
  }
  for (const { status, executionId, waitsAt } of [root, ...children]) {
    if (status === 'running') yield ['stuck', `${executionId} waits at ${waitsAt.join(', ') || 'nothing'}`];
    else if (status !== 'completed') yield ['wrong-end', `${executionId} is ${status}`];
  }
  if (root.status !== 'completed') return;
  if (linesOf(lines, 'ended').length === 0) yield ['unanswered', 'its customer never heard of its end'];
  if (root.outcome !== (route === 'undone' ? 'compensated' : 'completed'))
    yield ['wrong-end', `it should be ${route}, and its outcome is ${root.outcome}`];
  for (const step of expected) {
    const isKnownToSaga = UNDOES[step] !== undefined || root.tokens[step] !== undefined;
    if (completionsOf(known, step).length === 0 || !isKnownToSaga) yield ['wrong-end', `it ended without ${step}`];
  }
  for (const payment of PAYMENTS) if (!root.tokens[payment]) yield ['wrong-end', `it ended without the ${payment}`];
}

function* checkSaga(lines: Line[], runs: Run[], observedAt: number): Findings {
  const [roots, children] = [runs.filter(({ isChild }) => !isChild), runs.filter(({ isChild }) => isChild)];
  for (const { detail } of linesOf(lines, 'error')) yield ['unexpected-error', detail];
  for (const { executionId, damage } of runs) if (damage) yield ['broken-history', `${executionId}: ${damage}`];
  yield* checkStart(lines, roots, children);

  const [[starting], [started]] = [linesOf(lines, 'starting'), linesOf(lines, 'started')];
  const root = roots.find(({ executionId }) => executionId === started?.executionId) ?? roots[0];
  // What could not be read is not known to be lost.
  if (!starting || !root || runs.some(({ isUnreadable }) => isUnreadable)) return;
  const known = { lines, root, children, observedAt };
  for (const payment of PAYMENTS) yield* checkMessage(known, payment);
  for (const step of STEPS) yield* checkStep(known, step);
  yield* checkOperationKeys(known);
  yield* checkTimer(known);
  yield* checkSightings(known);
  yield* checkEnd(known, starting.route);
}

/** A receiver would take the second of two steps with one key for a repeat, and do nothing. */
function* checkKeysDiffer(logs: Line[]): Iterable<Finding> {
  const owners = new Map<string, string>();
  for (const { saga, step, operationKey } of linesOf(logs, 'completing')) {
    const name = `${step} of ${saga}`;
    const owner = owners.get(operationKey) ?? name;
    owners.set(operationKey, owner);
    if (owner !== name) yield { kind: 'operation-key', saga, detail: `${step} has the key of ${owner}` };
  }
}

/** Every broken promise, once. The logs must have been closed before the observation began. */
export function check(logs: Line[], { runs, at }: Observation): Finding[] {
  const sagas = new Map<string, { lines: Line[]; runs: Run[] }>();
  for (const { saga } of [...logs, ...runs]) if (!sagas.has(saga)) sagas.set(saga, { lines: [], runs: [] });
  for (const line of logs) sagas.get(line.saga)?.lines.push(line);
  for (const run of runs) sagas.get(run.saga)?.runs.push(run);

  const findings = [...checkKeysDiffer(logs)];
  for (const [saga, known] of sagas) {
    for (const [kind, detail] of checkSaga(known.lines, known.runs, at)) findings.push({ kind, saga, detail });
  }
  return [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
}
