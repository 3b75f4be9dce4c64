import type { InstanceAction } from '@millrace/api';
import type { NewsKind } from './news.ts';

interface Facts {
  /** The name of the step, or of the process for a request. */
  name: string;
  /** Who handed the task over or gave it back, or proposed the operation. */
  by: string;
  result: string;
}

type Sentence = (facts: Facts) => string;

/** Everything that a mail says. */
export const WORDS = {
  locale: 'en-GB',
  language: 'en',
  subject: {
    created: ({ name }) => name,
    reassigned: ({ name }) => name,
    delegated: ({ name }) => name,
    released: ({ name }) => name,
    due: ({ name }) => `Due: ${name}`,
    followUp: ({ name }) => `Follow up: ${name}`,
    parked: ({ name }) => `Parked: ${name}`,
    stillParked: ({ name }) => `Still parked: ${name}`,
    ended: ({ result }) => result,
    proposed: () => 'To approve',
  } satisfies Record<NewsKind, Sentence>,
  opening: {
    created: ({ name }) => `The task “${name}” is waiting for you.`,
    reassigned: ({ name, by }) => `${by} has given you the task “${name}”.`,
    delegated: ({ name, by }) => `${by} asks you to do the task “${name}” on their behalf.`,
    released: ({ name, by }) => `${by} has given back the task “${name}”.`,
    due: ({ name }) => `The task “${name}” has reached its due date.`,
    followUp: ({ name }) => `It is time to follow up on the task “${name}”.`,
    parked: ({ name }) => `A case has stopped at “${name}”, and needs someone to decide how it goes on.`,
    stillParked: ({ name }) => `A case is still stopped at “${name}”, and needs someone to decide how it goes on.`,
    ended: ({ name, result }) => `Your request “${name}” has ended: ${result}`,
    proposed: ({ by }) => `${by} has proposed a bulk operation, which needs the approval of a second person.`,
  } satisfies Record<NewsKind, Sentence>,
  open: {
    operations: 'Review it',
    parked: 'See what happened',
    due: 'Open the task',
    tasks: 'Open the task',
    requests: 'Open the request',
  },
  status: { completed: 'Completed', terminated: 'Stopped', canceled: 'Cancelled', timedOut: 'Timed out' },
  about: (subject: string, title: string): string => `${subject} – ${title}`,
  standingIn: (name: string): string => `You get this because you stand in for ${name}.`,
  dueAt: 'Due',
  operation: {
    title: (verb: string, count: number): string =>
      `${verb} ${count.toLocaleString(WORDS.locale)} ${count === 1 ? 'instance' : 'instances'}`,
    verbs: {
      resolve: 'Resolve the incidents of',
      modify: 'Modify',
      fireTimer: 'Fire a timer in',
      rescheduleTimer: 'Reschedule a timer in',
      signal: 'Send a message to',
      cancel: 'Cancel',
      terminate: 'Terminate',
      reset: 'Reset',
      migrate: 'Migrate',
    } satisfies Record<InstanceAction['type'] | 'migrate', string>,
    process: 'Process',
    reason: 'Reason',
  },
  digest: {
    subject: (count: number, hasMore: boolean): string =>
      `Your Millrace digest: ${hasMore ? 'more than ' : ''}${count} ${count === 1 ? 'thing' : 'things'}`,
    opening: 'This is what has come up for you since the last digest.',
    section: {
      operations: 'Bulk operations to approve',
      parked: 'Parked',
      due: 'Due, or to follow up',
      tasks: 'New tasks',
      requests: 'Your requests',
    },
    more: 'There are more in Millrace.',
    open: 'Open your inbox',
  },
  preferences: 'Choose which mail you get',
  yes: 'Yes',
  no: 'No',
};
