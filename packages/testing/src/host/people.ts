import type { Actor, InstanceCommand, TaskWait, Who } from '@millrace/engine';
import type { JsonObject } from '@millrace/feel';

/** A person in a test. They need no account. */
export interface Someone {
  /** Their username. */
  by: string;
  groups?: string[];
}

export const whoIs = (username: string): Who => ({ id: username.toLowerCase(), name: username });

const actorOf = ({ by, groups = [] }: Someone): Actor => ({ ...whoIs(by), groups });

/** A person has just read the task, so they decide on its latest revision. */
export const completionOf = (
  { serial, revision }: TaskWait,
  variables: JsonObject,
  person?: Someone,
): InstanceCommand => ({
  type: 'CompleteTask',
  serial,
  variables,
  ...(person && { actor: actorOf(person), revision }),
});
