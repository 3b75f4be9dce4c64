import type { FileKind } from '../workspace/files.ts';

export interface ComparedFile {
  /** The same on both sides for a file that was renamed. Without it, files are paired by name. */
  id?: string;
  name: string;
  kind: FileKind;
  content: string;
}

export type ChangeKind = 'added' | 'removed' | 'changed';

/** How a detail is put into a sentence. A `flag` has no value: it is there or not. */
export type Wording = 'value' | 'flag' | 'from' | 'to';

/** One property. A side is absent where it is not set. */
export interface Detail {
  label: string;
  before?: string;
  after?: string;
  wording: Wording;
}

/** What happened to one element, field, rule or step. */
export interface Change {
  kind: ChangeKind;
  title: string;
  /** In words, such as "service task". */
  type: string;
  /** Of what is added or removed, these are its settings. */
  details: Detail[];
  /** The elements that stand for it on each side's diagram. */
  shownAt: { before: string[]; after: string[] };
  /** It is not drawn itself, as a message is not, and those elements only use it. */
  isBorrowed?: boolean;
}

export interface FileChanges {
  kind: ChangeKind;
  before?: ComparedFile;
  after?: ComparedFile;
  changes: Change[];
  /** What has no effect on a run: positions, colours, the tool that saved it. */
  layout: Change[];
  /** Why a side could not be read. The file is then compared by its lines. */
  unreadable?: string;
}
