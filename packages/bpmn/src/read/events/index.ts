import type { XmlElement } from '@millrace/xml';
import type { Result, Trigger } from '../../model/events.ts';
import type { Source } from '../source.ts';
import { codedResultReader, codedTriggerReader } from './coded.ts';
import { readCompensationResult } from './compensation.ts';
import { readConditional } from './conditional.ts';
import { readMessageResult, readMessageTrigger } from './message.ts';
import { readSignal } from './signal.ts';
import { readTimer } from './timer.ts';

type Reader<Value> = (source: Source, definition: XmlElement) => Value;

/** By the definition's local name. A link is no trigger: its catch event waits for nothing. */
export const TRIGGER_READERS: ReadonlyMap<string, Reader<Trigger>> = new Map<string, Reader<Trigger>>([
  ['messageEventDefinition', readMessageTrigger],
  ['signalEventDefinition', readSignal],
  ['timerEventDefinition', readTimer],
  ['conditionalEventDefinition', readConditional],
  ['errorEventDefinition', codedTriggerReader('error')],
  ['escalationEventDefinition', codedTriggerReader('escalation')],
  ['compensateEventDefinition', () => ({ kind: 'compensation' })],
  ['cancelEventDefinition', () => ({ kind: 'cancel' })],
]);

export const RESULT_READERS: ReadonlyMap<string, Reader<Result>> = new Map<string, Reader<Result>>([
  ['messageEventDefinition', readMessageResult],
  ['signalEventDefinition', readSignal],
  ['errorEventDefinition', codedResultReader('error')],
  ['escalationEventDefinition', codedResultReader('escalation')],
  ['compensateEventDefinition', readCompensationResult],
  ['cancelEventDefinition', () => ({ kind: 'cancel' })],
  ['terminateEventDefinition', () => ({ kind: 'terminate' })],
  // Its catch event is filled in once every node has been read.
  ['linkEventDefinition', () => ({ kind: 'link', catchId: '' })],
]);
