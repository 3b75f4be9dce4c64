import { isAlias, isMap, isScalar, isSeq, parseDocument } from 'yaml';
import { fileAtPath } from '../../workspace/files.ts';
import type { Analysis } from '../analysis/analysis.ts';
import type { Mention, ProjectFile, Setting } from '../analysis/mention.ts';
import { Scope } from '../analysis/scope.ts';
import { mayCatch, type Step } from '../analysis/steps.ts';
import { partOf, wholeText } from '../text/text.ts';

export interface ScenarioMention {
  mention: Mention;
  /** Where the name may be looked up. */
  scopes: Scope[];
}

export interface Scenario {
  deploys: ProjectFile[];
  mentions: ScenarioMention[];
}

const CAUGHT = new Map([
  ['publish', ['message', 'message']],
  ['broadcast', ['signal', 'signal']],
  ['throw', ['error', 'code']],
]);

/** The variables that a scenario's steps name. Nothing if it is not YAML. */
export function readScenario(analysis: Analysis, file: ProjectFile): Scenario | undefined {
  const document = parseDocument(file.content, { schema: 'core', merge: false, uniqueKeys: false, logLevel: 'silent' });
  if (document.errors.length > 0) return undefined;
  const plain = (node: unknown): unknown => (isAlias(node) ? node.resolve(document) : node);
  const entriesOf = (node: unknown): { key: unknown; value: unknown }[] => {
    const map = plain(node);
    return isMap(map) ? map.items : [];
  };
  const itemsOf = (node: unknown): unknown[] => {
    const list = plain(node);
    return isSeq(list) ? list.items : [];
  };
  const textOf = (node: unknown): string | undefined => {
    const scalar = plain(node);
    return isScalar(scalar) ? (typeof scalar.value === 'string' ? scalar.value : scalar.source) : undefined;
  };
  const at = (node: unknown, name: string): unknown => entriesOf(node).find(({ key }) => textOf(key) === name)?.value;

  const actions = itemsOf(at(document.contents, 'steps')).flatMap(entriesOf);
  const deploys = [
    at(document.contents, 'deploy'),
    ...actions.filter(({ key }) => textOf(key) === 'deploy').map(({ value }) => value),
  ]
    .flatMap(itemsOf)
    .flatMap((path) => fileAtPath(analysis.files, textOf(path) ?? '') ?? []);
  const steps = analysis.steps.filter(({ fileId }) => deploys.some(({ id }) => id === fileId));
  const catchersOf = (kind: string, action: unknown): Step[] => {
    const [event = '', field = ''] = CAUGHT.get(kind) ?? [];
    const thrown = { kind: event, name: textOf(at(action, field)) };
    return steps.filter(({ events }) => events.some((caught) => mayCatch(caught, thrown)));
  };

  const lines = new Map<number, Setting>();
  // Through an alias, one key can serve several steps.
  const mentions = new Map<unknown, ScenarioMention>();
  const add = (nodes: unknown[], access: Mention['access'], scopes: Scope[]): void => {
    for (const node of nodes.map(plain)) {
      if (!isScalar(node) || !node.range) continue;
      const [from, to] = node.range;
      const [start, end] = [file.content.lastIndexOf('\n', from) + 1, file.content.indexOf('\n', to)];
      const text = partOf(wholeText(file.content), start, end < 0 ? undefined : end);
      const setting = lines.get(start) ?? { file, kind: 'scenarioStep', text };
      lines.set(start, setting);
      const spell = (name: string): string => (node.type === 'PLAIN' ? name : `"${name}"`);
      const place = { name: textOf(node) ?? '', from: from - start, to: to - start };
      const mention = { ...place, setting, access, example: null, spell };
      mentions.set(node, { mention, scopes: [...(mentions.get(node)?.scopes ?? []), ...scopes] });
    }
  };
  const keysAt = (node: unknown, name: string): unknown[] => entriesOf(at(node, name)).map(({ key }) => key);
  const scopesAt = (node: unknown, stage: 'working' | 'leaving'): Scope[] =>
    steps.filter(({ id }) => id === textOf(at(node, 'element'))).map(({ scopes }) => scopes[stage]);

  /** The processes that the first instance may be of. */
  let first: string[] = [];
  for (const { key, value } of actions) {
    const [kind = '', processId] = [textOf(key), textOf(at(value, 'process'))];
    const catchers = catchersOf(kind, value);
    if (first.length === 0 && kind === 'start' && processId) first = [processId];
    if (first.length === 0) first = catchers.filter(({ parent }) => !parent?.parent).map((step) => step.processId);
    const ids = processId ? [processId] : first.length > 0 ? first : steps.map((step) => step.processId);
    const roots = [...new Set(ids)].map((id) => new Scope(id));
    const takers = kind === 'complete' ? scopesAt(value, 'leaving') : catchers.map(({ scopes }) => scopes.leaving);
    const isAtRoot = kind !== 'complete' && !CAUGHT.has(kind);
    add(keysAt(value, 'variables'), kind === 'expect' ? 'read' : 'write', isAtRoot ? roots : takers);
    add(keysAt(value, 'where'), 'read', scopesAt(value, 'working'));
    add(itemsOf(at(value, 'absent')), 'read', roots);
    const sees = at(value, 'sees');
    add([...keysAt(sees, 'where'), ...keysAt(sees, 'variables')], 'read', scopesAt(sees, 'working'));
  }
  return { deploys, mentions: [...mentions.values()] };
}
