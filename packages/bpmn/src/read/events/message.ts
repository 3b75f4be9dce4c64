import type { XmlElement } from '@millrace/xml';
import type { Result, Trigger } from '../../model/events.ts';
import { readDynamic, readExpression } from '../expressions.ts';
import { hasJob, readJob } from '../extensions/job.ts';
import { MILLRACE, ZEEBE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { readNamed, readOnce } from './named.ts';

const correlationKeyOf = readOnce((message) => {
  const subscription = message.extension(ZEEBE, 'subscription');
  return subscription && readDynamic(message, subscription, 'correlationKey');
});

const updateOf = readOnce((message) => {
  const update = message.extension(MILLRACE, 'update');
  return (
    update && {
      validate: readExpression(message, update, 'validate'),
      result: readExpression(message, update, 'result'),
    }
  );
});

const jobOf = readOnce((event) => readJob(event));

/** `at` is a message event definition or a receive task. */
export function readMessageTrigger(source: Source, at: XmlElement): Trigger {
  const { name, target } = readNamed(source, at, 'message');
  return {
    kind: 'message',
    name,
    correlationKey: target && correlationKeyOf(source, target),
    update: target && updateOf(source, target),
  };
}

/** A worker sends the message. Tools put the job's settings on the event, or else on its definition. */
export function readMessageResult(source: Source, definition: XmlElement): Result {
  source.follow(definition, 'messageRef', 'message');
  return { kind: 'message', job: hasJob(definition) ? readJob(source, definition) : jobOf(source, source.element) };
}
