import { dialectOf } from '@millrace/dmn';
import { type Json, Language } from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';
import { XmlFile } from '../text/xml-text.ts';
import { type Mention, Mentions, plainMention, type ProjectFile, type Setting } from './mention.ts';

/** A decision, input, knowledge model or service. */
export interface DecisionPart {
  element: XmlElement;
  /** An input, or a decision with no logic: its value is the variable of its name. */
  isGiven: boolean;
  requires: DecisionPart[];
  mentions: Mention[];
  unreadable: Setting[];
}

const PARTS = new Set(['decision', 'inputData', 'businessKnowledgeModel', 'decisionService']);
const BOXES =
  /^(?:decisionTable|literalExpression|context|list|relation|invocation|functionDefinition|conditional|filter|for|some|every)$/;
const TESTS = new Set(['inputEntry', 'inputValues', 'outputValues']);
const EXPRESSIONS = new Set(['literalExpression', 'inputExpression', 'outputEntry', 'defaultOutputEntry']);
const MEMBERS = new Set(['variable', 'itemComponent', 'column', 'output', 'decision']);
const EXAMPLES = new Map<string | undefined, Json>([
  ['number', 1],
  ['integer', 1],
  ['double', 1],
  ['boolean', true],
  ['string', ''],
  ['date', '2030-01-01'],
]);

const nameOf = (element: XmlElement): string => element.attribute('name') || (element.attribute('id') ?? '');
const variableOf = (element: XmlElement): string => element.child('variable')?.attribute('name') || nameOf(element);
const namesOf = (elements: XmlElement[]): string[] => elements.flatMap((element) => element.attribute('name') ?? []);

/** The names that the boxes around an expression give it. */
function boundAround(element: XmlElement): string[] {
  const { parent } = element;
  if (!parent?.parent) return [];
  const names = namesOf(parent.childrenNamed('formalParameter'));
  if (element.name === 'contextEntry') {
    const entries = parent.childrenNamed('contextEntry');
    const seen = element.child('functionDefinition') ? entries : entries.slice(0, entries.indexOf(element));
    names.push(...namesOf(seen.flatMap((entry) => entry.child('variable') ?? [])));
  }
  if (element.name === 'return') names.push('partial');
  if (/^(?:return|satisfies|match)$/.test(element.name)) names.push(parent.attribute('iteratorVariable') ?? 'item');
  if (element.name === 'inputEntry') {
    const input = parent.parent.childrenNamed('input')[parent.childrenNamed('inputEntry').indexOf(element)];
    names.push(input?.attributes.find(({ name }) => name === 'inputVariable')?.value || 'cellInput');
  }
  return [...names, ...boundAround(parent)];
}

/** What a part's logic calls the things that it requires. The name of one that is given is left: that is a variable's. */
function namesFor({ element, isGiven }: DecisionPart): string[] {
  const outputs = element.child('decisionTable')?.childrenNamed('output') ?? [];
  const isKnownByOutputs = element.parent !== undefined && dialectOf(element.parent) !== 'camunda8';
  const names = [nameOf(element), variableOf(element), ...(isKnownByOutputs ? namesOf(outputs) : [])];
  if (element.name === 'decision') names.push(element.attribute('id') ?? '');
  return names.filter((name) => !isGiven || name !== variableOf(element));
}

/** The variables that the parts of one DMN file read. The constructor throws `XmlError`. */
export class DecisionFile {
  readonly xml: XmlFile;
  readonly parts = new Map<string, DecisionPart>();
  private readonly language = new Language();

  constructor(readonly file: ProjectFile) {
    this.xml = new XmlFile(file.content);
    const { root } = this.xml;
    for (const element of root.children.filter(({ name }) => PARTS.has(name))) {
      const hasLogic = element.children.some(({ name }) => BOXES.test(name));
      const isGiven = element.name === 'inputData' || (element.name === 'decision' && !hasLogic);
      const part = { element, isGiven, requires: [], mentions: [], unreadable: [] };
      this.parts.set(element.attribute('id') || nameOf(element), part);
    }
    for (const element of root.descendants(({ name }) => name !== 'rule'))
      if (MEMBERS.has(element.name)) this.language.declareMember(element.attribute('name') ?? '');
    for (const part of this.parts.values())
      part.requires = this.hrefsOf(part).flatMap(([namespace, id]) => (namespace ? [] : (this.parts.get(id) ?? [])));
    for (const part of this.parts.values()) this.read(part);
  }

  /** What a part requires. The namespace is empty for this file. */
  hrefsOf({ element }: DecisionPart): [namespace: string, id: string][] {
    return [...element.descendants(({ name }) => name.endsWith('Requirement'))].flatMap((reference) => {
      const href = reference.attribute('href')?.trim() ?? '';
      const [namespace, id] = [href.slice(0, Math.max(href.lastIndexOf('#'), 0)), href.split('#').at(-1) ?? ''];
      const isOwn = namespace === this.xml.root.attribute('namespace');
      return href ? [[isOwn ? '' : namespace, id] as [string, string]] : [];
    });
  }

  private read(part: DecisionPart): void {
    const { element, requires } = part;
    const within = { id: element.attribute('id'), name: nameOf(element) };
    const place = { file: this.file, within, sampleKey: `decision:${this.file.id}` };
    if (part.isGiven) {
      const example = EXAMPLES.get(element.child('variable')?.attribute('typeRef')) ?? null;
      for (const holder of [element, element.child('variable')]) {
        const text = this.xml.attribute(holder, 'name');
        if (text?.value !== variableOf(element)) continue;
        part.mentions.push(...plainMention({ ...place, kind: 'decisionInput', text }, 'read', { example }));
      }
      return;
    }
    const found = new Mentions();
    const own = element.name === 'businessKnowledgeModel' ? [variableOf(element)] : [];
    const required = [...requires.flatMap(namesFor), ...namesOf(this.xml.root.childrenNamed('import')), ...own];
    const language = this.language.nested();
    for (const name of [...required, ...requires.map((each) => variableOf(each.element))]) language.declare(name);
    for (const box of element.descendants()) {
      const text = TESTS.has(box.name) || EXPRESSIONS.has(box.name) ? this.xml.text(box.child('text')) : undefined;
      // What an invocation calls is no variable, and most cells are plain values.
      if (!text || box.parent?.name === 'invocation' || /^(?:[\s\d.,<=>[\]()-]|"[^"\\]*")*$/.test(text.value)) continue;
      const inner = boundAround(box);
      for (const name of inner) language.declare(name);
      const kind = box.name === 'inputExpression' ? 'decisionInput' : box.parent?.name === 'rule' ? 'rule' : 'decision';
      const mentions = found.inFeel({ ...place, kind, text }, 0, undefined, {
        role: TESTS.has(box.name) ? 'tests' : 'value',
        language,
        example: EXAMPLES.get(box.attribute('typeRef')),
        depthOf: ([name = '']) => (inner.includes(name) || required.includes(name) ? undefined : 0),
      });
      part.mentions.push(...mentions.map((mention) => inBoxedFilter(mention, box)));
    }
    part.unreadable = found.unreadable;
  }
}

/** As in FEEL's own filter, a name in the condition of a boxed one may be a key of the items. */
function inBoxedFilter(mention: Mention, box: XmlElement | undefined): Mention {
  if (!box || !mention.reference) return mention;
  if (box.name !== 'match') return inBoxedFilter(mention, box.parent);
  const filters = [...mention.reference.filters, { names: [mention.name], needsNoKey: false }];
  return { ...mention, reference: { ...mention.reference, filters } };
}

/** A decision with all that it requires, also from other files. Nothing if the project does not have it. */
export function partsOfDecision(files: readonly DecisionFile[], id: string): DecisionPart[] | undefined {
  const reached = new Map<DecisionPart, DecisionFile>();
  const reach = (candidates: readonly DecisionFile[], partId: string): void => {
    for (const file of candidates) {
      const part = file.parts.get(partId);
      if (part) reached.set(part, file);
    }
  };
  reach(
    files.filter(({ parts }) => parts.get(id)?.element.name.startsWith('decision')),
    id,
  );
  for (const [part, home] of reached) {
    for (const [namespace, partId] of home.hrefsOf(part))
      reach(namespace ? files.filter(({ xml }) => xml.root.attribute('namespace') === namespace) : [home], partId);
  }
  return reached.size > 0 ? [...reached.keys()] : undefined;
}

/** The mentions of these parts' inputs in other parts, which must keep the same name. */
export function mentionsBeside(files: readonly DecisionFile[], parts: readonly DecisionPart[]): Mention[] {
  const others = files.flatMap((file) => [...file.parts.values()]).filter((part) => !parts.includes(part));
  return others.flatMap(({ requires, mentions }) => {
    const shared = requires.filter((part) => part.isGiven && parts.includes(part));
    return mentions.filter(({ name }) => shared.some(({ element }) => variableOf(element) === name));
  });
}

/** The keys of a decision's result, if it is a table with several outputs. */
export function resultOf([part]: readonly DecisionPart[]): Json {
  const outputs = namesOf(part?.element.child('decisionTable')?.childrenNamed('output') ?? []);
  return outputs.length > 1 ? Object.fromEntries(outputs.map((name) => [name, null])) : null;
}
