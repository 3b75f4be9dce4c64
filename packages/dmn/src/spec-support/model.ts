import type { Json, JsonObject } from '@millrace/feel';
import { parseXml } from '@millrace/xml';
import { type DecisionEvaluation, readDmn } from '../index.ts';

export const DMN_15 = 'https://www.omg.org/spec/DMN/20230324/MODEL/';

export const file = (body: string, attributes: string = 'namespace="urn:main"', namespace: string = DMN_15): string =>
  `<definitions xmlns="${namespace}" name="model" ${attributes}>${body}</definitions>`;

export const text = (feel: string): string => `<text>${feel.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`;

export const literal = (feel: string): string => `<literalExpression>${text(feel)}</literalExpression>`;

const idOf = (name: string): string => name.replace(/\W/g, '_');

/** An element of the graph. Its id is its name, with `_` for all that is not a letter or digit. */
export const node = (kind: string, name: string, body: string = '', type: string = ''): string =>
  `<${kind} id="${idOf(name)}" name="${name}"><variable name="${name}" typeRef="${type}"/>${body}</${kind}>`;

export const input = (name: string, type?: string): string => node('inputData', name, '', type);

export const decision = (name: string, body: string, type?: string): string => node('decision', name, body, type);

export const parameter = (name: string, type: string = ''): string =>
  `<formalParameter name="${name}" typeRef="${type}"/>`;

export const knowledgeModel = (name: string, logic: string, requirements: string = ''): string =>
  node('businessKnowledgeModel', name, `<encapsulatedLogic>${logic}</encapsulatedLogic>${requirements}`);

export function requires(kind: 'Input' | 'Decision' | 'Knowledge', name: string, namespace: string = ''): string {
  const wrapper = kind === 'Knowledge' ? 'knowledgeRequirement' : 'informationRequirement';
  return `<${wrapper}><required${kind} href="${namespace}#${idOf(name)}"/></${wrapper}>`;
}

interface TableParts {
  attributes?: string;
  /** Expressions, or whole `input` elements. */
  inputs: string[];
  /** Names, or whole `output` elements. */
  outputs?: string[];
  /** Each has its input entries, then its output entries. */
  rules: string[][];
}

export function table({ attributes = '', inputs, outputs = ['out'], rules }: TableParts): string {
  const entry = (feel: string, column: number): string =>
    column < inputs.length ? `<inputEntry>${text(feel)}</inputEntry>` : `<outputEntry>${text(feel)}</outputEntry>`;
  return [
    `<decisionTable ${attributes}>`,
    ...inputs.map((each) =>
      each[0] === '<' ? each : `<input><inputExpression>${text(each)}</inputExpression></input>`,
    ),
    ...outputs.map((each) => (each[0] === '<' ? each : `<output name="${each}"/>`)),
    ...rules.map((cells, index) => `<rule id="rule${index + 1}">${cells.map(entry).join('')}</rule>`),
    '</decisionTable>',
  ].join('');
}

export const read = (xml: string, ...siblings: string[]): ReturnType<typeof readDmn> =>
  readDmn(
    parseXml(xml),
    siblings.map((sibling) => parseXml(sibling)),
  );

/** Evaluates the element with the id `main`. The files after the first are deployed beside it. */
export function evaluate(files: string | string[], variables: JsonObject = {}): DecisionEvaluation {
  const [xml = '', ...siblings] = [files].flat();
  const main = read(xml, ...siblings).decisions.find(({ id }) => id === 'main');
  if (!main) throw new Error('The file has no element with the id "main".');
  return main.evaluate({
    variable: (name) => (Object.hasOwn(variables, name) ? variables[name] : undefined),
    now: Date.parse('2030-01-01T00:00:00Z'),
  });
}

/** The same for files that must deploy, and an evaluation that must succeed. */
export function resultOf(files: string | string[], variables: JsonObject = {}): Json {
  const [xml = '', ...siblings] = [files].flat();
  const error = read(xml, ...siblings).problems.find(({ severity }) => severity === 'error');
  if (error) throw new Error(error.message);
  const evaluation = evaluate(files, variables);
  if (!evaluation.ok) throw new Error(evaluation.message);
  return evaluation.result;
}
