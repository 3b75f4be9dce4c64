import { type Decision, readDmn } from '@millrace/dmn';
import { compile, type Environment, FeelSyntaxError, type Filter, type Json, type JsonObject } from '@millrace/feel';
import type { Analysis, Variable } from './analysis.ts';
import type { DecisionFile } from './decision-mentions.ts';
import { entryOf, merged, mergedAll, nested, valuesAt } from './examples.ts';
import { referencesOf } from './mention.ts';
import { LOOP_COUNTS, type Scope } from './scope.ts';
import type { Origin, Use } from './use.ts';

export type Samples = ReadonlyMap<string, JsonObject>;

/** A process's sample data is what it starts with. This is the key for what its steps bring later. */
export const laterKey = (processId: string): string => `later:${processId}`;

/** What a name in a filter's condition is: a variable, a key of the items, or more likely the one or the other. */
export type Verdict = 'variable' | 'likelyVariable' | 'likelyKey' | 'key';

/** Enough for any expression on sample data, and too little to hold up the typing. */
const BUDGET = 100_000;

const compiled = new WeakMap<DecisionFile, Decision[]>();

const isSure = ({ mention }: Use): boolean => !mention.reference?.filters.length;

/** What the files and the sample data together tell about the values of variables. */
export class Knowledge {
  private readonly values = new Map<string, Json | undefined>();
  private readonly examples = new Map<Variable, Json>();

  constructor(
    readonly analysis: Analysis,
    readonly samples: Samples,
    private readonly facts: JsonObject = {},
    private readonly now = 0,
  ) {}

  sampleOf(processId: string, name: string): Json | undefined {
    const later = entryOf(this.samples.get(laterKey(processId)), name);
    return later === undefined ? entryOf(this.samples.get(processId), name) : later;
  }

  /** From the sample data, or worked out from it by the mapping, script or decision that writes the variable. */
  valueIn(scope: Scope, name: string): Json | undefined {
    if (name === 'millrace') return this.factsIn(scope.processId);
    if (scope.givenNames.includes(name)) return name === 'loopCounter' || LOOP_COUNTS.indexOf(name) < 3 ? 1 : 0;
    const variable = this.analysis.variables.get(scope.keyOf(name));
    return variable ? this.valueOf(variable) : this.sampleOf(scope.processId, name);
  }

  environmentIn(scope: Scope): Environment {
    return { variable: (name) => this.valueIn(scope, name), now: this.now, budget: BUDGET, seed: 'sample' };
  }

  /** A value with every part that is known: from the sample data, from what writes it, and from what is read of it. */
  shapeIn(scope: Scope, name: string): Json {
    const variable = this.analysis.variables.get(scope.keyOf(name));
    return merged(this.valueIn(scope, name), variable && this.exampleOf(variable));
  }

  /** What the files alone suggest. */
  exampleOf(variable: Variable): Json {
    if (!this.examples.has(variable)) {
      this.examples.set(variable, null);
      this.examples.set(variable, this.exampleFrom(this.analysis.linked(variable).flatMap(({ uses }) => uses)));
    }
    return this.examples.get(variable) ?? null;
  }

  /** A form's field knows best. */
  exampleFrom(uses: readonly Use[]): Json {
    const ranked = uses.toSorted((one, other) => Number(isField(other)) - Number(isField(one)));
    return mergedAll(ranked.map((use) => this.exampleAt(use)));
  }

  /** Its uses, without those that only tie it to another, and those that seem to mean a key of a list's items. */
  usesOf(variable: Variable): Use[] {
    return variable.uses.filter((use) => !use.isTie && ['variable', 'likelyVariable'].includes(this.verdictOn(use)));
  }

  verdictOn({ mention: { name, reference }, scope }: Use): Verdict {
    const filters = reference?.filters ?? [];
    if (filters.some((filter) => this.itemsHave(filter, scope, name))) return 'key';
    // A condition that reads nothing of the item would be pointless, whatever the sample's items lack.
    const isKey = (other: string, filter: Filter): boolean =>
      other !== name && (!this.isKnown(scope, other) || this.itemsHave(filter, scope, other));
    if (filters.length > 0 && !this.isKnown(scope, name)) {
      const readsItems = (filter: Filter): boolean =>
        filter.needsNoKey || filter.names.some((other) => this.itemsHave(filter, scope, other));
      return filters.every(readsItems) ? 'likelyVariable' : 'key';
    }
    if (!filters.every((filter) => filter.needsNoKey || filter.names.some((other) => isKey(other, filter))))
      return 'likelyKey';
    return filters.every((filter) => this.itemsOf(filter, scope, 'valueIn').length > 0) ? 'variable' : 'likelyVariable';
  }

  itemsHave(filter: Filter, scope: Scope, name: string): boolean {
    return this.itemsOf(filter, scope, 'shapeIn').some((item) => entryOf(item, name) !== undefined);
  }

  private itemsOf({ items }: Filter, scope: Scope, by: 'valueIn' | 'shapeIn'): Json[] {
    return items ? valuesAt(this[by](scope, items.reference.name), items.steps).filter((item) => item !== null) : [];
  }

  private isKnown(scope: Scope, name: string): boolean {
    const variable = this.analysis.variables.get(scope.keyOf(name));
    return variable?.uses.some(isSure) === true || this.valueIn(scope, name) !== undefined;
  }

  private exampleAt({ mention, scope, origin }: Use): Json {
    const { example, reference } = mention;
    if (origin?.kind === 'firstItem') return this.itemOf(origin);
    // What is read of a loop's item is known of its list.
    const step = mention.setting.kind === 'inputCollection' && reference?.isWhole;
    const item = step
      ? this.analysis.uses.find(({ origin }) => isItemOf(origin, scope, mention.setting.text.value))
      : undefined;
    const variable = item && this.analysis.variables.get(item.scope.keyOf(item.mention.name));
    const steps = reference?.members.map(({ name }) => name) ?? [];
    return variable ? merged(nested([...steps, null], this.exampleOf(variable)), example) : example;
  }

  /** A loop's item has what the forms say of its list's items. */
  private itemOf({ source, scope }: { source: string; scope: Scope }): Json {
    const list = referencesOf(source)?.variables.find(({ isWhole }) => isWhole);
    const uses = this.analysis.variables.get(scope.keyOf(list?.name ?? ''))?.uses.filter(isField) ?? [];
    const steps = list?.members.map(({ name }) => name) ?? [];
    return valuesAt(this.exampleFrom(uses), [...steps, null])[0] ?? null;
  }

  private factsIn(processId: string): JsonObject {
    const tasks = this.analysis.steps.filter(
      (step) => step.processId === processId && step.element.name === 'userTask',
    );
    return {
      ...this.facts,
      completedBy: Object.fromEntries(tasks.map(({ id }) => [id, this.facts.startedBy ?? null])),
    };
  }

  private valueOf(variable: Variable): Json | undefined {
    const { key, processId, name, owner } = variable;
    if (this.values.has(key)) return this.values.get(key);
    // A variable that is worked out from itself finds only its sample.
    const sample = this.sampleOf(processId, name);
    this.values.set(key, sample);
    if (sample !== undefined && owner === '') return sample;
    let value = this.workedOut(variable);
    for (const other of this.analysis.linked(variable)) if (value === undefined) value = this.valueOf(other);
    this.values.set(key, value);
    return value;
  }

  /** The first whole value that is written, with the parts that other mappings add. */
  private workedOut({ uses }: Variable): Json | undefined {
    let value: Json | undefined;
    for (const { origin } of uses) {
      if (!origin || (value !== undefined && !origin.path?.length)) continue;
      const part = this.resultOf(origin);
      if (part !== undefined) value = merged(value, nested(origin.path ?? [], part));
    }
    return value;
  }

  /** Nothing if it is null for want of data. */
  private resultOf(origin: Origin): Json | undefined {
    if (origin.kind === 'text') return origin.text;
    const environment = this.environmentIn(origin.scope);
    if (origin.kind === 'decision') {
      const evaluation = this.decisionOf(origin.id)?.evaluate(environment);
      return evaluation?.ok ? (evaluation.result ?? undefined) : undefined;
    }
    try {
      const evaluation = compile(origin.source).evaluate(environment);
      if (!evaluation.ok || (evaluation.value === null && evaluation.warnings.length > 0)) return undefined;
      if (origin.kind === 'expression') return evaluation.value;
      return Array.isArray(evaluation.value) ? evaluation.value[0] : undefined;
    } catch (error) {
      if (error instanceof FeelSyntaxError) return undefined;
      throw error;
    }
  }

  private decisionOf(id: string): Decision | undefined {
    const { decisions } = this.analysis;
    const file = decisions.find(({ parts }) => parts.has(id));
    if (!file) return undefined;
    const siblings = decisions.filter((other) => other !== file).map(({ xml }) => xml.root);
    const read = compiled.get(file) ?? readDmn(file.xml.root, siblings).decisions;
    // What it imports may change while it does not.
    if (!file.xml.root.child('import')) compiled.set(file, read);
    return read.find((decision) => decision.id === id);
  }
}

const isField = ({ mention }: Use): boolean => mention.setting.kind === 'formField';

const isItemOf = (origin: Origin | undefined, scope: Scope, text: string): boolean =>
  origin?.kind === 'firstItem' && origin.scope === scope && text.trim().replace(/^=\s*/, '') === origin.source;
