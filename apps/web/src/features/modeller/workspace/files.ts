export type FileKind = 'bpmn' | 'dmn' | 'form' | 'scenario';

export interface NamedContent {
  /** With its extension, which tells its kind. A project has no folders. */
  name: string;
  content: string;
}

/** A file as it is typed now. A change makes a new object. */
export interface WorkspaceFile extends NamedContent {
  id: string;
  kind: FileKind;
  /** Goes up whenever the content is replaced by the server's. */
  epoch: number;
}

export const EXTENSIONS: Record<FileKind, string> = { bpmn: '.bpmn', dmn: '.dmn', form: '.form', scenario: '.yaml' };
export const KINDS = Object.keys(EXTENSIONS) as FileKind[];

const MAX_STEM_LENGTH = 100;
const MAX_STEM_BYTES = 230;

export const kindOf = (name: string): FileKind => KINDS.find((kind) => name.endsWith(EXTENSIONS[kind])) ?? 'scenario';

export const stemOf = (name: string): string => name.replace(/\.[^.]*$/, '');

export const baseNameOf = (path: string): string => path.split(/[/\\]/).at(-1) ?? path;

/** Some file systems take names that differ only in case, or in how an accent is composed, for the same. */
export const foldName = (name: string): string => name.normalize().toLowerCase();

/** Any text, as a name that every system can give to a file. */
export function safeStem(text: string): string {
  const clean = text.normalize().replaceAll(/[\p{Cc}\p{Cs}\p{Bidi_Control}"*/:<>?\\|]+/gu, '-');
  const { read } = new TextEncoder().encodeInto(clean, new Uint8Array(MAX_STEM_BYTES));
  const stem = clean.slice(0, Math.min(read, MAX_STEM_LENGTH)).replaceAll(/^[\s.]+|[\s.\p{Cs}]+$/gu, '');
  return /^(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)/i.test(stem) ? `_${stem}` : stem || 'untitled';
}

/** A safe name like this one, with a number if it is taken. */
export function freeName(wanted: string, taken: readonly string[]): string {
  const [stem, extension] = [safeStem(stemOf(wanted)), EXTENSIONS[kindOf(wanted)]];
  const names = new Set(taken.map(foldName));
  let name = stem + extension;
  for (let number = 2; names.has(foldName(name)); number++) name = `${stem}-${number}${extension}`;
  return name;
}

/** The file that a path in a scenario's `deploy` means. Only its last part counts. */
export const fileAtPath = <File extends { name: string }>(files: readonly File[], path: string): File | undefined =>
  files.find(({ name }) => foldName(name) === foldName(baseNameOf(path)));

/** A file is stored and exported as UTF-8, and other tools believe the declaration. */
export const declaredAsUtf8 = (text: string): string =>
  text.replace(/^(\s*<\?xml[^>]*?encoding\s*=\s*["'])(?!utf-8["'])[^"']*/i, '$1UTF-8');
