import { buildProcesses, isBpmn, readBpmn, type Process } from '@millrace/bpmn';
import { readDmn, type Decision } from '@millrace/dmn';
import { ParsingAllowance } from '@millrace/feel';
import { decodeText, parseXml, XmlError, type Problem, type XmlCount, type XmlElement } from '@millrace/xml';
import { isStorable, MAX_NAME_LENGTH } from '../run/expressions.ts';
import { abridge } from '../run/incidents.ts';
import { callWarnings } from './call-warnings.ts';
import { checkEmbeddedForms, readForm, type Form } from './forms.ts';
import { startTriggersOf, StartTriggerError } from './start-triggers.ts';

/** A file to deploy. Its kind is told from its content, not its name. */
export interface Resource {
  name: string;
  content: Uint8Array | string;
}

export interface ResourceReading {
  name: string;
  /** It was understood as BPMN, DMN or a form. */
  readable: boolean;
  problems: Problem[];
  processes: Process[];
  decisions: Decision[];
  forms: Form[];
  /** It is DMN that imports, so its meaning depends on the other DMN files beside it. */
  imports: boolean;
}

type Parsed = { root: XmlElement } | { json: string } | { problem: Problem };

/** Of the files that are deployed together. Each takes about 100 bytes once it is compiled. */
const MAX_FEEL_CHARACTERS = 2_000_000;

const tooMuchFeel = (): Problem => ({
  severity: 'error',
  code: 'TOO_MUCH_FEEL',
  message:
    `The file, with any that are deployed with it, has more than ${MAX_FEEL_CHARACTERS} characters of expressions, ` +
    'which is the limit. Deploy less at a time, or move data from expressions into variables.',
});

function parse({ name, content }: Resource, count?: XmlCount): Parsed {
  try {
    const text = decodeText(content);
    const isJson = /\.form$/i.test(name) ? /^\s*[^\s<]/.test(text) : /^\s*[{[]/.test(text);
    return isJson ? { json: text } : { root: parseXml(text, count) };
  } catch (error) {
    if (error instanceof XmlError) return { problem: error.problem };
    throw error;
  }
}

const isDmn = (root: XmlElement): boolean => root.name === 'definitions' && /\/DMN\//i.test(root.namespace);

const dmnRoots = (files: Parsed[]): XmlElement[] =>
  files.flatMap((file) => ('root' in file && isDmn(file.root) ? [file.root] : []));

function read(file: Parsed, name: string, allDmn: XmlElement[]): Partial<ResourceReading> {
  if ('problem' in file) return { problems: [file.problem] };
  if ('json' in file) return readForm(file.json, name);
  const { root } = file;
  if (!isDmn(root)) return { readable: isBpmn(root), ...readBpmn(root) };
  const siblings = allDmn.filter((other) => other !== root);
  return { readable: true, imports: root.child('import') !== undefined, ...readDmn(root, siblings) };
}

export const hasErrors = (problems: Problem[]): boolean => problems.some(({ severity }) => severity === 'error');

/** What deploying the file would make a version of. */
export const definitionsOf = (file: ResourceReading): { kind: 'process' | 'decision' | 'form'; id: string }[] => [
  ...file.processes.map(({ id }) => ({ kind: 'process' as const, id })),
  ...file.decisions.map(({ id }) => ({ kind: 'decision' as const, id })),
  ...file.forms.map(({ id }) => ({ kind: 'form' as const, id })),
];

function checkStartTriggers({ processes, problems }: ResourceReading, now: number): void {
  for (const process of hasErrors(problems) ? [] : processes) {
    try {
      startTriggersOf(process, now);
    } catch (error) {
      if (!(error instanceof StartTriggerError)) throw error;
      const { elementId, message } = error;
      problems.push({
        severity: 'error',
        code: 'INVALID_START_EVENT',
        message,
        elementId,
        line: process.nodes.get(elementId)?.line,
      });
    }
  }
}

function checkIds(readings: ResourceReading[]): void {
  for (const kind of ['processes', 'decisions', 'forms'] as const) {
    const files = new Map<string, string>();
    for (const { name, problems, [kind]: definitions } of readings) {
      for (const { id } of definitions) {
        const other = files.get(id);
        files.set(id, name);
        if (!isStorable(id, MAX_NAME_LENGTH)) {
          const message = `The id "${abridge(id, 40)}" must be plain text of up to ${MAX_NAME_LENGTH} characters. Change it.`;
          problems.push({ severity: 'error', code: 'INVALID_DEFINITION_ID', message });
        } else if (other !== undefined) {
          const message = `"${id}" is also among the ${kind} of "${other}". Deploy only one of them, or change its id.`;
          problems.push({ severity: 'error', code: 'DUPLICATE_DEFINITION', message, elementId: id });
        }
      }
    }
  }
}

/** Adds the warnings about calls from one file to another. */
export function checkCalls(readings: ResourceReading[]): void {
  const company = {
    processes: new Map(readings.flatMap(({ processes }) => processes.map((process) => [process.id, process]))),
    decisions: new Set(readings.flatMap(({ decisions }) => decisions.map(({ id }) => id))),
    forms: new Set(readings.flatMap(({ forms }) => forms.map(({ id }) => id))),
  };
  for (const { processes, problems } of readings) {
    for (const problem of processes.flatMap((process) => callWarnings(process, company))) problems.push(problem);
  }
}

export function readWithoutCalls(resources: Resource[], now: number): ResourceReading[] {
  const count = { elements: 0, attributes: 0 };
  const feel = new ParsingAllowance(MAX_FEEL_CHARACTERS);
  const files = resources.map((resource) => ({ name: resource.name, parsed: parse(resource, count) }));
  const allDmn = dmnRoots(files.map(({ parsed }) => parsed));
  const readings = files.map(({ name, parsed }): ResourceReading => {
    const nothing = { readable: false, problems: [], processes: [], decisions: [], forms: [], imports: false };
    const checked = feel.spendOn(() => {
      const reading = { name, ...nothing, ...read(parsed, name, allDmn) };
      checkStartTriggers(reading, now);
      for (const problem of reading.processes.flatMap(checkEmbeddedForms)) reading.problems.push(problem);
      return reading;
    });
    return checked ?? { name, ...nothing, problems: [tooMuchFeel()] };
  });
  checkIds(readings);
  return readings;
}

/** Reads and checks files that are deployed together. `millrace lint` and both hosts say what this says. */
export function readResources(resources: Resource[], now: number): ResourceReading[] {
  const readings = readWithoutCalls(resources, now);
  checkCalls(readings);
  return readings;
}

/** The processes of a stored file. It is not checked again, so that stricter rules never stop a running instance. */
export const loadProcesses = (content: Uint8Array): Process[] => buildProcesses(parseXml(decodeText(content)));

/** The decisions of a stored file, given the other files of its deployment. */
export function loadDecisions(content: Uint8Array, others: Resource[]): Decision[] {
  return readDmn(parseXml(decodeText(content)), dmnRoots(others.map((other) => parse(other)))).decisions;
}
