import type { XmlElement } from '@millrace/xml';
import type { SettingName } from '../messages.ts';
import type { XmlFile } from '../text/xml-text.ts';
import { type DecisionFile, mentionsBeside, partsOfDecision, resultOf } from './decision-mentions.ts';
import { merged, nested } from './examples.ts';
import { type Form, readForm } from './form-mentions.ts';
import {
  feelOf,
  isFormula,
  keysIn,
  type Mention,
  Mentions,
  plainMention,
  type ProjectFile,
  type Setting,
} from './mention.ts';
import { LOOP_COUNTS, Scope } from './scope.ts';
import { SETTINGS } from './settings.ts';
import { idIn, isOn, isProcessStart, isStep, ownParts, plainIn, type Step, type StepEvent } from './steps.ts';
import type { Origin, Use } from './use.ts';

export interface Library {
  forms: readonly Form[];
  decisions: readonly DecisionFile[];
}

/** Something of a step that may use variables, and that cannot be looked into. */
export type Blind =
  | { kind: 'unreadable'; step: Step; setting: Setting }
  | { kind: 'form' | 'decision' | 'nextRun'; step: Step };

/** Where the properties panel has another name for a setting. */
const PANEL_FIELDS = new Map([
  ['completionCondition', 'completionCondition|adHoc.completionCondition'],
  ['error.errorCode', 'error.thrown'],
  ['escalation.escalationCode', 'escalation.thrown'],
  ['callActivity.calledElement', 'calledElement.processId'],
]);
const EVENTS = ['message', 'signal', 'error', 'escalation'];
const TARGET = /^(\s*)(?:`([^`]+)`|([^.`]*[^\s.`]))\s*(?:\.(.*))?$/s;
const WORD = /^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u;

const namesIn = (mentions: readonly Mention[]): string[] => mentions.map(({ name }) => name);
const inBackticks = (name: string): string => (WORD.test(name) ? name : `\`${name}\``);

/** In an update's check, the message's fields and the variables are also under names of their own. */
const depthInUpdate = ([name]: string[]): number => Number(name === 'input' || name === 'current');

/** Finds the steps of a diagram, and what each does with variables. */
export class DiagramReader {
  readonly steps: Step[] = [];
  readonly uses: Use[] = [];
  readonly blind: Blind[] = [];
  private readonly shared: Map<string | undefined, XmlElement>;
  private readonly embedded = new Map<string, Form | undefined>();
  private readonly expressions = new Map<XmlElement, Map<string, [Mention[], Setting[]]>>();

  constructor(
    readonly file: ProjectFile,
    readonly xml: XmlFile,
    readonly library: Library,
  ) {
    const { root } = xml;
    this.shared = new Map(root.children.map((element) => [element.attribute('id'), element]));
    for (const process of root.childrenNamed('process')) {
      for (const part of ownParts(process).filter(({ name }) => name === 'userTaskForm'))
        this.embedded.set(`camunda-forms:bpmn:${part.attribute('id')}`, readForm(file, xml.text(part)));
      this.read(process, new Scope(process.attribute('id') ?? ''));
    }
  }

  formOf(definition: XmlElement): Form | undefined {
    const id = definition.attribute('formId')?.trim();
    if (id) return this.library.forms.find((form) => form.id === id);
    return this.embedded.get(definition.attribute('formKey')?.trim() ?? '');
  }

  /** The message, signal, error or escalation that a part refers to. */
  referredBy(part: XmlElement, kind: string): XmlElement | undefined {
    const element = this.shared.get(idIn(part.attribute(`${kind}Ref`)));
    return element?.name === kind ? element : undefined;
  }

  /** Several events may share a message, whose mentions must then be the same objects. */
  once(part: XmlElement, key: string, find: (mentions: Mentions) => Mention[]): [Mention[], Setting[]] {
    const ofPart = this.expressions.get(part) ?? new Map<string, [Mention[], Setting[]]>();
    const finder = new Mentions();
    const found = ofPart.get(key) ?? [find(finder), finder.unreadable];
    this.expressions.set(part, ofPart.set(key, found));
    return found;
  }

  private read(element: XmlElement, around: Scope, parent?: Step, waiting?: Scope): Step {
    const { step } = new StepReader(this, element, around, parent, waiting);
    this.steps.push(step);
    const inside = new Map<string, Step>();
    const undone = this.undoneIn(element);
    const rankOf = (child: XmlElement): number =>
      ['handler', 'boundaryEvent', 'sequenceFlow'].indexOf(undone.has(child.attribute('id')) ? 'handler' : child.name);
    for (const child of element.children.filter(isStep).toSorted((one, other) => rankOf(one) - rankOf(other))) {
      const [host, source] = ['attachedToRef', 'sourceRef'].map((name) => inside.get(idIn(child.attribute(name))));
      // An event sub-process's start waits in the scope around that.
      const isTriggered = child.name === 'startEvent' && isOn(element.attribute('triggeredByEvent'), false);
      const waits = host ? wholeOf(host, 'working') : isTriggered ? around : undefined;
      // A compensation handler sees what its activity saw.
      const seen = source
        ? wholeOf(source, 'leaving')
        : inside.get(undone.get(child.attribute('id')) ?? '')?.scopes.leaving;
      const read = this.read(child, seen ?? step.scopes.working, step, waits);
      inside.set(read.id, read);
    }
    return step;
  }

  /** The id of the activity that each compensation handler undoes. */
  private undoneIn(container: XmlElement): Map<string | undefined, string> {
    const events = container.childrenNamed('boundaryEvent').filter((event) => event.child('compensateEventDefinition'));
    const hosts = new Map(events.map((event) => [event.attribute('id'), idIn(event.attribute('attachedToRef'))]));
    const associations =
      hosts.size > 0 ? [...this.xml.root.descendants()].filter(({ name }) => name === 'association') : [];
    return new Map(
      associations.flatMap((association) => {
        const ends = ['sourceRef', 'targetRef'].map((name) => idIn(association.attribute(name)));
        const [event, handler] = hosts.has(ends[0]) ? ends : ends.toReversed();
        const host = hosts.get(event);
        return host ? [[handler, host] as const] : [];
      }),
    );
  }
}

/** An activity's boundary events and outgoing flows see its own variables, unless those belong to its iterations. */
function wholeOf({ element, scopes }: Step, stage: 'working' | 'leaving'): Scope {
  return element.children.some(({ name }) => name.endsWith('LoopCharacteristics')) ? scopes.around : scopes[stage];
}

class StepReader {
  readonly step: Step;
  private readonly parts: XmlElement[];
  private readonly form: Form | undefined;

  constructor(
    private readonly diagram: DiagramReader,
    element: XmlElement,
    around: Scope,
    parent: Step | undefined,
    waiting: Scope | undefined,
  ) {
    const own = ownParts(element);
    const isThrown = /^(?:endEvent|intermediateThrowEvent|sendTask)$/.test(element.name);
    const events = own.flatMap((part) => this.eventOf(part, isThrown));
    // A worker sends a thrown message, so nothing of that message is evaluated.
    const referred = events.flatMap(([{ kind }, target]) =>
      !target || (isThrown && kind === 'message') ? [] : target,
    );
    this.parts = [...own, ...referred.flatMap(ownParts)];
    const definition = this.part('formDefinition');
    this.form = definition && diagram.formOf(definition);
    const hasJob = ['taskDefinition', 'executionListener'].some((name) => this.part(name));
    this.step = {
      id: element.attribute('id') ?? '',
      name: element.attribute('name')?.trim() || undefined,
      processId: around.processId,
      fileId: diagram.file.id,
      element,
      parent,
      scopes: { around, entering: around, working: around, leaving: around, counting: around, waiting: around },
      inputs: [],
      events: events.map(([event]) => event),
      hasOutputs: this.all('output').length > 0,
      hasJob,
      takesUnknown: hasJob || (element.name === 'userTask' && !this.form) || (!isThrown && events.length > 0),
      call: element.name === 'callActivity' ? this.callOf(element) : undefined,
    };
    if (definition && !this.form) diagram.blind.push({ kind: 'form', step: this.step });
    this.readLoop();
    this.readInputs();
    this.step.scopes.waiting = waiting ?? this.step.scopes.working;
    this.readResults();
    this.readOutputs();
    for (const part of this.parts) this.readSettings(part);
    this.readEvidence();
  }

  private all(name: string): XmlElement[] {
    return this.parts.filter((part) => part.name === name);
  }

  private part(name: string): XmlElement | undefined {
    return this.parts.find((part) => part.name === name);
  }

  private eventOf(part: XmlElement, isThrown: boolean): [StepEvent, XmlElement | undefined][] {
    const kind =
      part.name === 'receiveTask' ? 'message' : EVENTS.find((each) => part.name === `${each}EventDefinition`);
    if (!kind) return [];
    const target = this.diagram.referredBy(part, kind);
    const name = plainIn(target?.attribute(kind === 'message' || kind === 'signal' ? 'name' : `${kind}Code`));
    return [[{ kind, name, isThrown }, target]];
  }

  private callOf(element: XmlElement): Step['call'] {
    const called = this.part('calledElement');
    return {
      processId:
        plainIn(called?.attribute('processId')) ?? (idIn(plainIn(element.attribute('calledElement'))) || undefined),
      givesAll: isOn(called?.attribute('propagateAllParentVariables'), true),
      takesAll: isOn(called?.attribute('propagateAllChildVariables'), true),
    };
  }

  private setting(part: XmlElement | undefined, attribute: string | undefined, kind: SettingName): Setting | undefined {
    const { xml, file } = this.diagram;
    const text = attribute === undefined ? xml.text(part) : xml.attribute(part, attribute);
    if (!part || !text) return undefined;
    const field = attribute === undefined ? part.name : `${part.name}.${attribute}`;
    const isRow = ['input', 'output', 'column', 'executionListener'].includes(part.name);
    return { file, kind, text, field: isRow ? `${field}=${text.value}` : (PANEL_FIELDS.get(field) ?? field) };
  }

  private add(mentions: readonly Mention[], scope: Scope, more?: Partial<Use>): void {
    const given = ['millrace', ...scope.givenNames];
    for (const mention of mentions)
      if (!given.includes(mention.name)) this.diagram.uses.push({ mention, step: this.step, scope, ...more });
  }

  private written(part: XmlElement | undefined, attribute: string, kind: SettingName): Mention[] {
    const setting = this.setting(part, attribute, kind);
    return setting && !isFormula(setting.text) ? plainMention(setting, 'write') : [];
  }

  private reads(part: XmlElement | undefined, attribute?: string): Mention[] {
    const key = attribute === undefined ? part?.name : `${part?.name}.${attribute}`;
    const rule = SETTINGS.get(key ?? '');
    const setting = rule && this.setting(part, attribute, rule.kind);
    if (!part || !setting || !(rule.isAlwaysFeel || isFormula(setting.text))) return [];
    const [mentions, unreadable] = this.diagram.once(part, attribute ?? '', (finder) =>
      finder.inExpression(setting, {
        role: rule.isCondition ? 'condition' : 'value',
        example: rule.example,
        depthOf: part.name === 'update' ? depthInUpdate : undefined,
      }),
    );
    for (const each of unreadable) this.diagram.blind.push({ kind: 'unreadable', step: this.step, setting: each });
    return mentions;
  }

  private originOf(
    part: XmlElement | undefined,
    attribute: string,
    scope: Scope,
  ): (Origin & { source: string }) | undefined {
    const text = this.diagram.xml.attribute(part, attribute);
    return text && { kind: 'expression', source: feelOf(text), scope };
  }

  private readLoop(): void {
    const { id, scopes } = this.step;
    const settings = this.part('loopCharacteristics');
    this.add(
      this.written(settings ?? this.part('adHoc'), 'outputCollection', 'outputCollection').map(asList),
      scopes.around,
    );
    if (!this.parts.some(({ name }) => name.endsWith('LoopCharacteristics'))) return;
    const item = this.written(settings, 'inputElement', 'inputElement');
    // A plain name or path as the output element makes that variable the iteration's own.
    const gathered = this.reads(settings, 'outputElement').filter(
      ({ reference, setting, from, to }) =>
        reference?.isWhole && /^(?:`.*`|\S+)$/.test(setting.text.value.slice(from, to)),
    );
    for (const mention of gathered) mention.spell = inBackticks;
    scopes.entering = scopes.around.withGiven('loopCounter').with(id, namesIn([...item, ...gathered]));
    const origin = this.originOf(settings, 'inputCollection', scopes.around);
    this.add(item, scopes.entering, { origin: origin && { ...origin, kind: 'firstItem' } });
  }

  private target(part: XmlElement, kind: SettingName, scope: Scope): [Mention[], Origin] {
    const setting = this.setting(part, 'target', kind);
    const [, space = '', quoted, plain, rest] = TARGET.exec(setting?.text.value ?? '') ?? [];
    const path = rest?.split('.').map((name) => name.trim().replaceAll('`', '')) ?? [];
    const place = { name: quoted ?? plain ?? '', from: space.length + Number(quoted !== undefined) };
    const text = part.attribute('source') ?? '=null';
    const origin: Origin = text.trimStart().startsWith('=')
      ? { kind: 'expression', source: text.trim().slice(1), scope, path }
      : { kind: 'text', text, scope, path };
    return [setting ? plainMention(setting, 'write', { ...place, example: nested(path, null) }) : [], origin];
  }

  private readInputs(): void {
    const { id, scopes } = this.step;
    scopes.working = scopes.entering;
    const inPart: string[] = [];
    for (const input of this.all('input')) {
      const reads = this.reads(input, 'source');
      this.add(reads, scopes.working);
      this.step.inputs.push({
        source: input.attribute('source')?.trim().replace(/^=\s*/, '') ?? '',
        scope: scopes.working,
      });
      // After a mapping into part of a variable, the next mapping sees that part on top of the outer variable.
      this.add(
        reads.filter(({ name }) => inPart.includes(name)),
        scopes.entering,
      );
      const [target, origin] = this.target(input, 'input', scopes.working);
      if (origin.path?.length) inPart.push(...namesIn(target));
      scopes.working = scopes.working.with(id, namesIn(target));
      this.add(target, scopes.working, { origin });
    }
  }

  private readResults(): void {
    const { step, form, diagram } = this;
    const { id, scopes } = step;
    const [script, called] = [
      this.all('script').find((part) => part.attribute('expression')),
      this.part('calledDecision'),
    ];
    const result = this.written(script ?? called, 'resultVariable', 'result');
    const fields = form?.mentions.filter(({ access }) => access === 'write') ?? [];
    const staysInside = step.hasOutputs && !isProcessStart(step);
    scopes.leaving = scopes.working.with(id, staysInside ? namesIn([...result, ...fields]) : []);
    const isMultiInstance = this.part('multiInstanceLoopCharacteristics') !== undefined;
    scopes.counting = isMultiInstance ? scopes.leaving.withGiven(...LOOP_COUNTS) : scopes.leaving;

    const origin = called ? this.readDecision(called, result) : this.originOf(script, 'expression', scopes.working);
    this.add(result, scopes.leaving, { origin });
    this.add(form?.mentions ?? [], scopes.leaving);
    // A field starts with the value of the variable that has its name.
    if (staysInside) this.add(fields, scopes.working, { isTie: true });
    for (const setting of form?.unreadable ?? []) diagram.blind.push({ kind: 'unreadable', step, setting });
  }

  private readDecision(called: XmlElement, result: Mention[]): Origin | undefined {
    const { step, diagram } = this;
    const [id, scope] = [plainIn(called.attribute('decisionId')) ?? '', step.scopes.working];
    const parts = partsOfDecision(diagram.library.decisions, id);
    if (!parts) return void diagram.blind.push({ kind: 'decision', step });
    for (const { mentions, unreadable } of parts) {
      this.add(mentions, scope);
      for (const setting of unreadable) diagram.blind.push({ kind: 'unreadable', step, setting });
    }
    this.add(mentionsBeside(diagram.library.decisions, parts), scope, { isTie: true });
    for (const mention of result) mention.example = resultOf(parts);
    return { kind: 'decision', id, scope };
  }

  private readOutputs(): void {
    const { scopes, parent } = this.step;
    // What an iteration has of its own stays in it.
    const outer = this.part('multiInstanceLoopCharacteristics')
      ? scopes.working
      : (parent?.scopes.working ?? scopes.around);
    const made: string[] = [];
    for (const output of this.all('output')) {
      for (const read of this.reads(output, 'source'))
        this.add([read], made.includes(read.name) ? outer : scopes.leaving, { isAfterWork: true });
      const [target, origin] = this.target(output, 'output', scopes.leaving);
      made.push(...namesIn(target));
      this.add(target, outer, { origin });
    }
  }

  private readSettings(part: XmlElement): void {
    if (part.name === 'input' || part.name === 'output') return;
    const { step } = this;
    for (const attribute of [undefined, ...part.attributes.map(({ name }) => name)]) {
      const rule = SETTINGS.get(attribute === undefined ? part.name : `${part.name}.${attribute}`);
      if (!rule) continue;
      const stage = part.attribute('eventType') === 'end' ? 'leaving' : rule.stage;
      const isAfterWork =
        stage === 'leaving' || stage === 'counting' || part.name === 'update' || rule.kind === 'loopCondition';
      const scope = rule.kind === 'updateResult' ? new Scope(step.processId) : step.scopes[stage];
      const seen = rule.kind === 'loopCondition' ? scope.withGiven('loopCounter') : scope;
      this.add(this.reads(part, attribute), seen, { isAfterWork });
    }
    const input = part.name === 'continueAsNew' ? this.setting(part, 'input', 'nextRun') : undefined;
    if (!input) return;
    const keys = keysIn(input);
    if (keys) this.add(keys, new Scope(step.processId));
    else this.diagram.blind.push({ kind: 'nextRun', step });
  }

  private readEvidence(): void {
    const setting = this.setting(this.part('approval'), 'evidence', 'evidence');
    if (!setting) return;
    const spell = (name: string): string | undefined => (name.includes(' ') ? undefined : name);
    for (const { 0: path, index: from } of setting.text.value.matchAll(/[^\s,]+/g)) {
      const [name, ...parts] = path.split('.');
      this.add(
        plainMention(setting, 'read', { name, from, example: nested(parts, null), spell }),
        this.step.scopes.working,
      );
    }
  }
}

const asList = (mention: Mention): Mention => ({ ...mention, example: merged(mention.example, []) });
