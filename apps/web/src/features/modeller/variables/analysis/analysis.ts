import { XmlError } from '@millrace/xml';
import { XmlFile } from '../text/xml-text.ts';
import { DecisionFile } from './decision-mentions.ts';
import { type Blind, DiagramReader } from './diagram-uses.ts';
import { type Form, readForm } from './form-mentions.ts';
import type { ProjectFile } from './mention.ts';
import { variableKey } from './scope.ts';
import { mayCatch, type Step } from './steps.ts';
import type { Use } from './use.ts';

export interface Variable {
  key: string;
  name: string;
  processId: string;
  /** The element that has it for its own. Empty for the process. */
  owner: string;
  uses: Use[];
}

/** Reads each file once. One that is not well-formed gives nothing. */
function cached<Result>(read: (file: ProjectFile) => Result): (file: ProjectFile) => Result | undefined {
  const results = new WeakMap<ProjectFile, Result | undefined>();
  return (file) => {
    try {
      if (!results.has(file)) results.set(file, read(file));
    } catch (error) {
      if (!(error instanceof XmlError)) throw error;
      results.set(file, undefined);
    }
    return results.get(file);
  };
}

const formIn = cached((file) => readForm(file));
const decisionsIn = cached((file) => new DecisionFile(file));
const diagramIn = cached((file) => new XmlFile(file.content));

/** Where each variable of a project's processes is written and read. */
export class Analysis {
  readonly steps: Step[];
  readonly uses: Use[];
  readonly blind: Blind[];
  readonly decisions: DecisionFile[];
  readonly unreadableFiles: ProjectFile[] = [];
  readonly variables = new Map<string, Variable>();
  readonly calls: Step[];
  private readonly processIds: Set<string>;

  constructor(readonly files: readonly ProjectFile[]) {
    const forms: Form[] = this.readAll('form', formIn).map(([, form]) => form);
    this.decisions = this.readAll('dmn', decisionsIn).map(([, decisions]) => decisions);
    const library = { forms, decisions: this.decisions };
    const diagrams = this.readAll('bpmn', diagramIn).map(([file, xml]) => new DiagramReader(file, xml, library));
    this.steps = diagrams.flatMap(({ steps }) => steps);
    this.blind = diagrams.flatMap(({ blind }) => blind);
    this.calls = this.steps.filter(({ call }) => call);
    this.processIds = new Set(this.steps.map(({ processId }) => processId));
    const uses = diagrams.flatMap((diagram) => diagram.uses);
    this.uses = [...uses, ...uses.flatMap((use) => this.thrownOn(use))];
    for (const use of this.uses) {
      const [{ name }, { processId }] = [use.mention, use.scope];
      const key = use.scope.keyOf(name);
      const variable = this.variables.get(key) ?? { key, name, processId, owner: use.scope.ownerOf(name), uses: [] };
      this.variables.set(key, variable);
      variable.uses.push(use);
    }
  }

  stepIn(fileId: string, id: string | undefined): Step | undefined {
    return this.steps.find((step) => step.id === id && step.fileId === fileId);
  }

  callsOutside({ call }: Step): boolean {
    return call !== undefined && !this.processIds.has(call.processId ?? '');
  }

  /** Whether a call activity hands the variable of that name on, or gets it back. */
  passes(step: Step, name: string): boolean {
    const { call, scopes, hasOutputs, id } = step;
    if (!call) return false;
    if (call.givesAll || scopes.working.ownerOf(name) === id) return true;
    if (!hasOutputs) return call.takesAll;
    return (
      this.variables.get(scopes.leaving.keyOf(name))?.uses.some((use) => use.step === step && use.isAfterWork) === true
    );
  }

  /** The keys of the same variable in the processes that this one calls. */
  inCalled(key: string, name: string): string[] {
    return this.calls
      .filter((step) => !this.callsOutside(step) && step.scopes.working.keyOf(name) === key && this.passes(step, name))
      .map(({ call }) => variableKey(call?.processId ?? '', '', name));
  }

  /** And in those that call this one. */
  inCallers(key: string, name: string): string[] {
    return this.calls
      .filter((step) => variableKey(step.call?.processId ?? '', '', name) === key && this.passes(step, name))
      .map(({ scopes }) => scopes.working.keyOf(name));
  }

  /** The variable, and those that it is passed to or from, however many calls away. */
  linked({ key, name }: Variable): Variable[] {
    const along = (next: (key: string) => string[]): string[] => {
      const keys = new Set([key]);
      for (const each of keys) for (const other of next(each)) keys.add(other);
      return [...keys];
    };
    const keys = [...along((each) => this.inCallers(each, name)), ...along((each) => this.inCalled(each, name))];
    return [...new Set(keys)].flatMap((each) => this.variables.get(each) ?? []);
  }

  private readAll<Result>(kind: string, read: (file: ProjectFile) => Result | undefined): [ProjectFile, Result][] {
    return this.files.flatMap((file): [ProjectFile, Result][] => {
      if (file.kind !== kind) return [];
      const result = read(file);
      if (!result) this.unreadableFiles.push(file);
      return result ? [[file, result]] : [];
    });
  }

  /** A thrown signal, error or escalation carries its event's input mappings to the events that catch it. */
  private thrownOn({ mention, step }: Use): Use[] {
    if (mention.access !== 'write' || mention.setting.kind !== 'input') return [];
    return step.events.flatMap((thrown) => {
      if (!thrown.isThrown || thrown.kind === 'message') return [];
      const within = new Set([step.processId]);
      for (const id of within)
        for (const { call, processId } of this.calls) if (call?.processId === id) within.add(processId);
      return this.steps
        .filter(({ processId }) => thrown.kind === 'signal' || within.has(processId))
        .filter(({ events }) => events.some((caught) => mayCatch(caught, thrown)))
        .map((catcher) => ({ mention, step: catcher, scope: catcher.scopes.leaving, isTie: true }));
    });
  }
}

const analyses = new WeakMap<readonly ProjectFile[], Analysis>();

export function analyse(files: readonly ProjectFile[]): Analysis {
  const analysis = analyses.get(files) ?? new Analysis(files);
  analyses.set(files, analysis);
  return analysis;
}
