import type { Json } from '@millrace/feel';

/** An `id` is a username, or `key:` and the id of an API key. */
export interface Person {
  id: string;
  name: string;
}

/** Who did something, as the history records it. */
export interface Who extends Person {
  /** On whose behalf: as their substitute, or their delegate. */
  for?: Person;
}

/** Who asks for a mend. It is judged, and not recorded. */
export interface Mender extends Who {
  /** For an API key: the person who made it, or made the key that made it. */
  madeBy?: string;
}

/** Who sends a command, with all that the engine must know to judge whether they may. */
export interface Actor extends Person, Pick<Mender, 'madeBy'> {
  groups: string[];
  /** The absent people whose substitute they are. */
  standsInFor?: Actor[];
  /** Sees every task, and may release, reassign and schedule it, but decides only as its candidate or holder. */
  supervises?: true;
  /** An API key. It may complete any task that `distinctFrom` does not keep it from. */
  isProgram?: true;
}

/** By element id: everyone who has done the step or had it done for them, and who did it last. */
export type Performers = Record<string, { ids: string[]; last: string }>;

/** What makes a case recognisable in a list. */
export interface Label {
  title?: string;
  columns?: { name: string; value: Json; currency?: string }[];
}

export interface CaseLabel extends Label {
  /** What the requester is told at the end. */
  result?: string;
}
