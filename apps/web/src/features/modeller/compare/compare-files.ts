import type { FileKind } from '../workspace/files.ts';
import type { Change, ComparedFile, FileChanges } from './changes.ts';
import { compareParts } from './compare-parts.ts';
import { t } from './messages.ts';
import { pairUp } from './pairing.ts';
import { bpmnParts } from './read/bpmn.ts';
import { dmnParts } from './read/dmn.ts';
import { formParts } from './read/form.ts';
import type { Part } from './read/part.ts';
import { scenarioParts } from './read/scenario.ts';

const READERS: Record<FileKind, (content: string) => Part[]> = {
  bpmn: bpmnParts,
  dmn: dmnParts,
  form: formParts,
  scenario: scenarioParts,
};

const partsOf = (file: ComparedFile | undefined): Part[] =>
  file ? READERS[file.kind](file.content.replace(/^\uFEFF/, '')) : [];

/** All that lies between the lines that both begin with and those that both end with. */
function changedLines(before: string, after: string): Change[] {
  const [earlier, later] = [before.split(/\r?\n/), after.split(/\r?\n/)];
  const shorter = Math.min(earlier.length, later.length);
  let [start, end] = [0, 0];
  while (start < shorter && earlier[start] === later[start]) start++;
  while (start + end < shorter && earlier.at(-1 - end) === later.at(-1 - end)) end++;
  const [old, now] = [earlier, later].map((lines) => lines.slice(start, lines.length - end).join('\n') || undefined);
  if (old === now) return [];
  const details = [{ label: t('text'), wording: 'value' as const, before: old, after: now }];
  const title = t('lines', { number: start + 1 });
  return [{ kind: 'changed', title, type: t('text'), details, shownAt: { before: [], after: [] } }];
}

function compareFile(before: ComparedFile | undefined, after: ComparedFile | undefined): FileChanges {
  const kind = !before ? 'added' : !after ? 'removed' : 'changed';
  try {
    return { kind, before, after, ...compareParts(partsOf(before), partsOf(after)) };
  } catch (error) {
    const changes = changedLines(before?.content ?? '', after?.content ?? '');
    return { kind, before, after, changes, layout: [], unreadable: (error as Error).message };
  }
}

/** What differs between two sets of files. A file whose name and text are the same is left out. */
export function compareFiles(before: readonly ComparedFile[], after: readonly ComparedFile[]): FileChanges[] {
  const pairs = pairUp(before, after, ({ id, name, kind, content }) => [id, name, `${kind} ${content}`]);
  const kept = new Set(pairs.values());
  const present = after.flatMap((file) => {
    const old = pairs.get(file);
    return old?.name === file.name && old.content === file.content ? [] : [compareFile(old, file)];
  });
  return [...present, ...before.filter((file) => !kept.has(file)).map((file) => compareFile(file, undefined))];
}
