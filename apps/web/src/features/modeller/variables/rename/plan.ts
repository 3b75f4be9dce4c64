import type { JsonObject } from '@millrace/feel';
import { Analysis } from '../analysis/analysis.ts';
import type { Mention, ProjectFile } from '../analysis/mention.ts';
import { LOOP_COUNTS } from '../analysis/scope.ts';
import { type Edit, edited } from '../text/text.ts';
import { type Reach, sampleKeysOf, type Spot } from './reach.ts';

export const MAX_NAME_LENGTH = 100;

/** None of these needs an escape in XML, JSON or YAML. */
const NAME = /^[\p{L}_](?:[\p{L}\p{M}\p{N}_]|[ -](?=[\p{L}\p{N}_]))*$/u;
const RESERVED = new Set(['millrace', 'loopCounter', ...LOOP_COUNTS, '__proto__', 'constructor', 'prototype']);

export type Objection =
  | { reason: 'unchanged' | 'invalid' | 'tooLong' | 'reserved' | 'taken' }
  /** There the name cannot be written, or it would mean something else. */
  | { reason: 'unfit' | 'hidden'; spot?: Spot };

export interface Rename {
  from: string;
  to: string;
  files: { before: ProjectFile; after: ProjectFile }[];
  /** The keys of the sample data that has the variable. */
  samples: string[];
}

export const isLikely = ({ doubt }: Spot): boolean => doubt !== 'likelyKey';

/** Keeps the variable in its place among the others. */
export const withKeyRenamed = (sample: JsonObject, from: string, to: string): JsonObject =>
  Object.fromEntries(Object.entries(sample).map(([name, value]) => [name === from ? to : name, value]));

function isTaken(reach: Reach, name: string): boolean {
  const { knowledge, processIds, scenarios } = reach;
  const isOurs = ({ processId }: { processId: string }): boolean => processIds.has(processId);
  const { analysis, samples } = knowledge;
  // What a caller or a called process has under that name would be passed along with the rest.
  const passed = analysis.calls.flatMap((step) => {
    const ids = [step.processId, step.call?.processId ?? ''];
    return ids.some((id) => processIds.has(id)) && analysis.passes(step, name) ? ids : [];
  });
  return (
    analysis.uses.some(
      (use) =>
        use.mention.name === name &&
        (isOurs(use.scope) || passed.includes(use.scope.processId)) &&
        knowledge.verdictOn(use) !== 'key',
    ) ||
    sampleKeysOf(reach).some((key) => Object.hasOwn(samples.get(key) ?? {}, name)) ||
    scenarios.some(({ mentions }) =>
      mentions.some(({ mention, scopes }) => mention.name === name && scopes.some(isOurs)),
    )
  );
}

function objectionTo(reach: Reach, name: string, spots: readonly Spot[]): Objection | undefined {
  if (name === reach.variable.name || name === '') return { reason: 'unchanged' };
  if (name.length > MAX_NAME_LENGTH) return { reason: 'tooLong' };
  if (!NAME.test(name)) return { reason: 'invalid' };
  if (RESERVED.has(name) || /^(?:true|false|null|infinity)$/i.test(name)) return { reason: 'reserved' };
  if (isTaken(reach, name)) return { reason: 'taken' };
  const unfit = spots.find(({ mention }) => mention.spell(name) === undefined);
  if (unfit) return { reason: 'unfit', spot: unfit };
  const hidden = spots.find(({ mention, use }) =>
    mention.reference?.filters.some(
      (filter) => filter.names.includes(name) || (use && reach.knowledge.itemsHave(filter, use.scope, name)),
    ),
  );
  return hidden && { reason: 'hidden', spot: hidden };
}

/** Reads the new files afresh, and finds the first place where a name no longer means what it did. */
function changeOfMeaning(
  reach: Reach,
  files: ProjectFile[],
  spots: readonly Spot[],
  name: string,
): Objection | undefined {
  const [before, after] = [reach.knowledge.analysis.uses, new Analysis(files).uses];
  const renamed = new Map(spots.map((spot): [Mention, Spot] => [spot.mention, spot]));
  const index = before.findIndex(({ mention, scope }, at) => {
    const [now, expected] = [after[at], renamed.has(mention) ? name : mention.name];
    if (now?.mention.name !== expected) return true;
    // What was left as a key of a filter's items belongs to no scope.
    const isKey = !renamed.has(mention) && Boolean(mention.reference?.filters.length);
    return !isKey && now.scope.ownerOf(expected) !== scope.ownerOf(mention.name);
  });
  if (index < 0 && before.length === after.length) return undefined;
  // A lost mention shows only once the next in line has another name.
  const countIn = (uses: typeof before, { mention: { setting }, use }: Spot): number =>
    uses.filter((each) => each.step.id === use?.step.id && each.mention.setting.kind === setting.kind).length;
  const spot = spots.find((each) => each.use && countIn(before, each) !== countIn(after, each));
  return { reason: 'hidden', spot };
}

/** `spots` are those of the reach that are to change. */
export function planRename(reach: Reach, name: string, spots = reach.spots.filter(isLikely)): Rename | Objection {
  const objection = objectionTo(reach, name, spots);
  if (objection) return objection;
  const editOf = ({ mention }: Spot): Edit => ({
    ...mention.setting.text.locate(mention),
    insert: mention.spell(name) ?? name,
  });
  const all = reach.knowledge.analysis.files;
  const files = all.flatMap((before) => {
    const edits = spots.filter(({ mention }) => mention.setting.file === before).map(editOf);
    return edits.length > 0 ? [{ before, after: { ...before, content: edited(before.content, edits) } }] : [];
  });
  const renamed = all.map((file) => files.find(({ before }) => before === file)?.after ?? file);
  return (
    changeOfMeaning(reach, renamed, spots, name) ?? {
      from: reach.variable.name,
      to: name,
      files,
      samples: reach.samples,
    }
  );
}
