import type { JsonObject } from '@millrace/feel';
import { kindOf } from '../workspace/files.ts';
import { analyse, type Variable } from './analysis/analysis.ts';
import { Knowledge } from './analysis/knowledge.ts';
import type { ProjectFile } from './analysis/mention.ts';

export type Contents = Record<string, string>;

export const filesOf = (contents: Contents): ProjectFile[] =>
  Object.entries(contents).map(([name, content]) => ({ id: name, name, kind: kindOf(name), content }));

export const knowing = (contents: Contents, samples: Record<string, JsonObject> = {}): Knowledge =>
  new Knowledge(analyse(filesOf(contents)), new Map(Object.entries(samples)), { startedBy: 'analyst' });

/** `total`, or `total@check` for the element's own. Of the first process that has one. */
export function variableIn({ analysis }: Knowledge, id: string): Variable {
  const [name, owner = ''] = id.split('@');
  const variable = [...analysis.variables.values()].find((each) => each.name === name && each.owner === owner);
  if (!variable) throw new Error(`There is no variable ${id}.`);
  return variable;
}

export const escaped = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');

export const diagram = (body: string, beside = '', id = 'p'): string => `<?xml version="1.0"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:z="http://camunda.org/schema/zeebe/1.0"
  xmlns:m="urn:millrace:bpmn:1" id="d-${id}" targetNamespace="urn:test">
<process id="${id}" isExecutable="true">${body}</process>${beside}</definitions>`;

export const step = (tag: string, id: string, extensions = '', inside = '', attributes = ''): string =>
  `<${tag} id="${id}" ${attributes}><extensionElements>${extensions}</extensionElements>${inside}</${tag}>`;

export const script = (id: string, expression: string, result = 'out', more = ''): string =>
  step('scriptTask', id, `<z:script expression="=${escaped(expression)}" resultVariable="${result}"/>${more}`);

export const job = (id: string, more = '', inside = ''): string =>
  step('serviceTask', id, `<z:taskDefinition type="${id}"/>${more}`, inside);

export const task = (id: string, formId: string, more = ''): string =>
  step('userTask', id, `<z:formDefinition formId="${formId}"/>${more}`);

type Mappings = [source: string, target: string][];

export function mappings(inputs: Mappings, outputs: Mappings = []): string {
  const rows = (tag: string, list: Mappings): string =>
    list.map(([source, target]) => `<z:${tag} source="${escaped(source)}" target="${target}"/>`).join('');
  return `<z:ioMapping>${rows('input', inputs)}${rows('output', outputs)}</z:ioMapping>`;
}

export const loop = (attributes: string, inside = ''): string =>
  `<multiInstanceLoopCharacteristics><extensionElements><z:loopCharacteristics ${attributes}/></extensionElements>${inside}</multiInstanceLoopCharacteristics>`;

export const flow = (from: string, to: string, condition?: string): string =>
  `<sequenceFlow id="${from}-${to}" sourceRef="${from}" targetRef="${to}">${
    condition ? `<conditionExpression>${escaped(condition)}</conditionExpression>` : ''
  }</sequenceFlow>`;

export const form = (id: string, ...components: JsonObject[]): string =>
  JSON.stringify({ id, type: 'default', components }, null, 2);

export const decisions = (body: string): string =>
  `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="dmn" name="dmn" namespace="urn:test">${body}</definitions>`;

export const literal = (text: string): string => `<literalExpression><text>${escaped(text)}</text></literalExpression>`;

export const decide = (id: string, decisionId: string): string =>
  step('businessRuleTask', id, `<z:calledDecision decisionId="${decisionId}" resultVariable="verdict"/>`);
