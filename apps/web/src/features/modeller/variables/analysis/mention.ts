import {
  FeelSyntaxError,
  type Json,
  type Language,
  type NameAt,
  type Reference,
  type References,
} from '@millrace/feel';
import { plainFeel, spell } from '../../feel/language.ts';
import type { WorkspaceFile } from '../../workspace/files.ts';
import type { SettingName } from '../messages.ts';
import { partOf, type Text } from '../text/text.ts';
import { mergedAll, nested } from './examples.ts';

export type ProjectFile = Pick<WorkspaceFile, 'id' | 'name' | 'kind' | 'content'>;

/** A text of a file that may name variables. */
export interface Setting {
  file: ProjectFile;
  kind: SettingName;
  text: Text;
  /** Where in a form or a decision it is. */
  within?: { id?: string; name?: string };
  /** Its field in the properties of a diagram's element. */
  field?: string;
  /** Under which the sample data of its form or decision is kept. */
  sampleKey?: string;
}

/** A variable's name, written once in a file. A form that two tasks use has its mentions only once. */
export interface Mention extends NameAt {
  setting: Setting;
  access: 'read' | 'write';
  /** A value that would suit what is done with the variable here. Null where nothing is known. */
  example: Json;
  /** If it is in an expression. */
  reference?: Reference;
  /** How another name is written in its place. Nothing if it cannot be. */
  spell(name: string): string | undefined;
}

export interface Reading {
  role?: 'value' | 'condition' | 'tests';
  language?: Language;
  /** What the expression as a whole should be like. */
  example?: Json;
  /** How many names of a path come before the variable, as `parent` does in a template. Nothing if there is none. */
  depthOf?: (path: string[]) => number | undefined;
}

const NOTHING: References = { variables: [] };
const MAX_REMEMBERED = 5000;
const remembered = new Map<string, References>();

/** Text that is not FEEL has none, and gives nothing. */
export function referencesOf(source: string, { role = 'value', language }: Reading = {}): References | undefined {
  if (source.trim() === '') return NOTHING;
  const key = `${role} ${source}`;
  try {
    if (language) return language.references(source, role);
    const references = remembered.get(key) ?? plainFeel.references(source, role);
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    remembered.set(key, references);
    return references;
  } catch (error) {
    if (error instanceof FeelSyntaxError) return undefined;
    throw error;
  }
}

export function exampleOf({ readings, isWhole }: Reference, whole: Json = null, depth = 0): Json {
  const examples = readings.map(({ steps, type, texts }) => {
    const hinted = type === 'boolean' ? true : type === 'number' ? 1 : (texts[0] ?? null);
    return nested(steps.slice(depth), hinted ?? (isWhole ? whole : null));
  });
  return mergedAll(examples);
}

/** Without backticks, unless the name would then run together with what is around it, as `date` does in `date and time`. */
function spellingIn(source: string, { from, to }: NameAt, language = plainFeel): Mention['spell'] {
  return (name) => {
    const pieces = language.pieces(source.slice(0, from) + name + source.slice(to));
    const piece = pieces.find((each) => each.from === from);
    const isApart = piece?.kind === 'name' && piece.text === name && pieces.length === language.pieces(source).length;
    return isApart ? spell(name) : `\`${name}\``;
  };
}

/** Collects the mentions in the settings of a file. */
export class Mentions {
  /** Settings that are not FEEL, though they should be. What they name is unknown. */
  readonly unreadable: Setting[] = [];

  /** The variables that the FEEL between `start` and `end` reads. */
  inFeel(setting: Setting, start: number, end: number | undefined, reading: Reading = {}): Mention[] {
    const source = setting.text.value.slice(start, end);
    const references = referencesOf(source, reading);
    if (!references) this.unreadable.push(setting);
    return (references?.variables ?? []).flatMap((reference): Mention[] => {
      const names = [reference, ...reference.members];
      const depth = reading.depthOf ? reading.depthOf(names.map(({ name }) => name)) : 0;
      const at = depth === undefined ? undefined : names[depth];
      if (!at) return [];
      const example = exampleOf(reference, reading.example, depth);
      const place = { name: at.name, from: start + at.from, to: start + at.to };
      const spelling = spellingIn(source, at, reading.language);
      return [{ ...place, setting, access: 'read', example, reference, spell: spelling }];
    });
  }

  /** A text that is FEEL, with or without a leading `=`. */
  inExpression(setting: Setting, reading?: Reading): Mention[] {
    return this.inFeel(setting, feelStart(setting.text), undefined, reading);
  }
}

export const isFormula = ({ value }: Text): boolean => value.trimStart().startsWith('=');
export const feelStart = (text: Text): number => (isFormula(text) ? text.value.indexOf('=') + 1 : 0);
export const feelOf = (text: Text): string => partOf(text, feelStart(text)).value.trim();

/** The keys of the context that an expression gives. Nothing if it is not written out. */
export function keysIn(setting: Setting): Mention[] | undefined {
  const start = feelStart(setting.text);
  const source = setting.text.value.slice(start);
  return referencesOf(source)?.keys?.map((key) => ({
    name: key.name,
    from: start + key.from,
    to: start + key.to,
    setting,
    access: key.isUse ? 'read' : 'write',
    example: null,
    spell: spellingIn(source, key),
  }));
}

/** A name that stands by itself, and not in FEEL. */
export function plainMention(
  setting: Setting,
  access: Mention['access'],
  { name = setting.text.value.trim(), from = setting.text.value.indexOf(name), ...rest }: Partial<Mention> = {},
): Mention[] {
  if (name === '') return [];
  return [{ name, from, to: from + name.length, setting, access, example: null, spell: (other) => other, ...rest }];
}
