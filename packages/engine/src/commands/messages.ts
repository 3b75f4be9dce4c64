import type { UpdateDefinition } from '@millrace/bpmn';
import type { Json, JsonObject } from '@millrace/feel';
import { isParkedAtLimit } from '../run/agenda.ts';
import { isCatcher } from '../run/arming.ts';
import { Evaluator, type Overlay } from '../run/expressions.ts';
import { listeners, receive } from '../run/inbox.ts';
import { abridge, Fault } from '../run/incidents.ts';
import type { Run } from '../run/run.ts';
import { ROOT } from '../state/instance.ts';
import { getOwn } from '../state/records.ts';
import { lookUp, visibleVariables } from '../state/variables.ts';
import type { SubscriptionWait } from '../state/waits.ts';
import { Rejected, requireRunning, requireWait } from './rejection.ts';
import type { CommandOf } from './types.ts';

export function deliver(run: Run, { serial, messageId, variables }: CommandOf<'Deliver'>): void {
  receive(run, requireWait(run.state, 'subscription', serial), variables, messageId === undefined ? {} : { messageId });
}

/** An event that does not interrupt takes any number of messages, and each would make a parked instance larger. */
function refuseIfAtLimit(run: Run, { elementId, name }: SubscriptionWait): void {
  const node = run.node(elementId);
  if (!('interrupting' in node) || node.interrupting || !isParkedAtLimit(run)) return;
  const message = `The instance is parked at a limit, and cannot take another "${name}". Resolve its incident, and send it again.`;
  throw new Rejected('conflict', 'LIMIT_REACHED', message);
}

export function signalInstance(run: Run, { name, variables }: CommandOf<'Signal'>): void {
  const { state, context } = run;
  requireRunning(state);
  const { inbox = [] } = state;
  const subscription = inbox.some((kept) => kept.name === name) ? undefined : listeners(state).get(name);
  if (subscription) {
    refuseIfAtLimit(run, subscription);
    return receive(run, subscription, variables);
  }
  const { keptMessages, historyBytes } = context.limits;
  if (inbox.length >= keptMessages || context.historyBytes >= historyBytes) {
    const limit =
      inbox.length >= keptMessages
        ? `${keptMessages} messages that nothing has taken`
        : `${historyBytes} bytes of history`;
    const message = `The instance has reached the limit of ${limit}, and cannot keep another. See what it waits for.`;
    throw new Rejected('conflict', 'LIMIT_REACHED', message);
  }
  run.emit({ type: 'MessageKept', name, variables });
}

function updateOf(run: Run, { elementId, name }: SubscriptionWait): UpdateDefinition {
  const node = run.node(elementId);
  const messages = (isCatcher(node) ? node.triggers : []).filter((trigger) => trigger.kind === 'message');
  const trigger = messages.find((one) => one.name === name) ?? messages.find((one) => typeof one.name !== 'string');
  return trigger?.update ?? {};
}

/** The input's fields by their names and, unless that name is taken, all of it as `input`. */
const inputOverlay =
  (input: JsonObject, variable: Overlay): Overlay =>
  (name) => {
    const field = getOwn(input, name);
    return field === undefined && name === 'input' && variable(name) === undefined ? input : field;
  };

function validate(run: Run, subscription: SubscriptionWait, input: JsonObject): void {
  const { validate: condition } = updateOf(run, subscription);
  if (!condition) return;
  const scope = run.activation(subscription.activation);
  const variable: Overlay = (name) => lookUp(run.state, scope, name);
  const given = inputOverlay(input, variable);
  // A sender chooses the input's fields, but cannot change what `current` holds.
  const overlay: Overlay = (name) =>
    name === 'current' ? (variable(name) ?? visibleVariables(run.state, scope.id)) : given(name);
  const reject = (why: string): Rejected =>
    new Rejected('conflict', 'UPDATE_REJECTED', `The update "${subscription.name}" was rejected: ${why}`);
  let verdict: Json;
  try {
    verdict = new Evaluator(run, scope, overlay).value(condition, 'its validation');
  } catch (error) {
    throw error instanceof Fault ? reject(error.message) : error;
  }
  if (typeof verdict === 'string') throw reject(abridge(verdict, 1000));
  if (verdict !== true) throw reject(`"=${abridge(condition.source, 200)}" does not hold. Correct the input.`);
}

/** The update has been accepted by now, so a result that cannot be worked out is null. */
function resultOf(run: Run, { result }: UpdateDefinition, input: JsonObject): Json {
  if (!result) return null;
  const root = run.activation(ROOT);
  const variable: Overlay = (name) => lookUp(run.state, root, name);
  const given = inputOverlay(input, variable);
  try {
    return new Evaluator(run, root, (name) => (variable(name) === undefined ? given(name) : undefined)).value(
      result,
      'the result',
    );
  } catch (error) {
    if (error instanceof Fault) return null;
    throw error;
  }
}

export function updateInstance(run: Run, { name, variables }: CommandOf<'Update'>): void {
  requireRunning(run.state);
  const waiting = listeners(run.state);
  const subscription = waiting.get(name);
  if (!subscription) {
    const others =
      waiting.size === 0
        ? 'no message'
        : `only ${abridge([...waiting.keys()].map((one) => `"${one}"`).join(', '), 300)}`;
    const message = `The workflow does not take "${name}" now: it waits for ${others}. Check the name, or try again later.`;
    throw new Rejected('conflict', 'UPDATE_NOT_EXPECTED', message);
  }
  refuseIfAtLimit(run, subscription);
  validate(run, subscription, variables);
  const update = updateOf(run, subscription);
  run.reply = (): Json => resultOf(run, update, variables);
  receive(run, subscription, variables);
}
