import { ANY, type Code, type FeelType } from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';
import { type Compiler, textOf } from '../model/compiler.ts';
import { CAMUNDA } from '../model/namespaces.ts';
import { placeOf } from '../model/reporter.ts';
import { evaluateTable } from './evaluate-table.ts';
import { AGGREGATIONS, HIT_POLICIES, type Input, type Output, type Rule, type Table } from './table.ts';

export function compileTable(element: XmlElement, compiler: Compiler): Code {
  const { model } = compiler;
  const place = placeOf(element);
  const outputElements = element.childrenNamed('output');
  const inputs = element.childrenNamed('input').map((input, index) => readInput(input, index, compiler));
  const outputs = outputElements.map((output) => readOutput(output, outputElements.length === 1, compiler));
  const outputTypes = outputElements.map((output) => model.types.of(output));
  const rules = element
    .childrenNamed('rule')
    .map((rule, index) => readRule(rule, index + 1, inputs.length, outputTypes, compiler));
  const policyText = element.attribute('hitPolicy')?.trim().replace('_', ' ') ?? 'UNIQUE';
  const aggregationText = policyText === 'COLLECT' ? element.attribute('aggregation')?.trim() || undefined : undefined;
  const hitPolicy = HIT_POLICIES.find((each) => each === policyText);
  const aggregation = AGGREGATIONS.find((each) => each === aggregationText);
  const refuse = (fault: string): Code =>
    model.reporter.error(element, 'INVALID_TABLE', `The table of ${place} ${fault}`);
  if (!hitPolicy) return refuse(`has the hit policy "${policyText}". Use one of ${HIT_POLICIES.join(', ')}.`);
  if (aggregationText !== aggregation)
    return refuse(`aggregates by "${aggregationText}". Use one of ${AGGREGATIONS.join(', ')}.`);
  if (outputs.length === 0) return refuse('has no output. Add an output column.');
  if (outputs.length > 1 && aggregation)
    return refuse('aggregates several outputs. Keep one, or drop the aggregation.');
  if (outputs.length > 1 && new Set(['', ...outputs.map(({ name }) => name)]).size <= outputs.length) {
    return refuse('has several outputs, so each needs a name of its own. Name them.');
  }
  if ((hitPolicy === 'PRIORITY' || hitPolicy === 'OUTPUT ORDER') && outputs.every(({ ranking }) => !ranking)) {
    const message = `The table of ${place} has no output values to rank by, so the order of its rules decides. List an output's values, the most important first.`;
    model.reporter.warn(element, 'NO_OUTPUT_VALUES', message);
  }
  if (hitPolicy !== 'COLLECT' && element.attribute('aggregation')) {
    const message = `The table of ${place} has an aggregation, which its hit policy ${hitPolicy} ignores. Remove it, or use COLLECT.`;
    model.reporter.warn(element, 'IGNORED_AGGREGATION', message);
  }
  const table: Table = {
    place,
    hitPolicy,
    aggregation,
    enforcesValues: model.dialect === 'standard',
    inputs,
    outputs,
    rules,
  };
  return (scope, run) => evaluateTable(table, scope, run);
}

function readInput(element: XmlElement, index: number, compiler: Compiler): Input {
  const expression = element.child('inputExpression');
  const text = expression ? textOf(expression) : '';
  if (text === '') {
    const message = `Input ${index + 1} of ${placeOf(element)} has no expression, so it is always null. Write the variable that it reads.`;
    compiler.model.reporter.warn(element, 'EMPTY_INPUT', message);
  }
  const allowed = element.child('inputValues');
  const defaultAlias = compiler.model.dialect === 'camunda7' ? 'cellInput' : undefined;
  return {
    id: element.attribute('id'),
    label: element.attribute('label') || text,
    value: expression ? compiler.expression(expression) : (): null => null,
    type: compiler.model.types.of(expression),
    allowed: allowed && compiler.unaryTests(allowed),
    alias: element.attribute('inputVariable', CAMUNDA) || defaultAlias,
  };
}

function readOutput(element: XmlElement, isOnlyOutput: boolean, compiler: Compiler): Output {
  const values = element.child('outputValues');
  const fallback = element.child('defaultOutputEntry');
  return {
    name: element.attribute('name') || element.attribute('label') || (isOnlyOutput ? 'result' : ''),
    ranking: values && textOf(values) !== '' ? compiler.separateTests(values) : undefined,
    fallback: fallback && textOf(fallback) !== '' ? compiler.expression(fallback) : undefined,
  };
}

function readRule(
  element: XmlElement,
  number: number,
  inputCount: number,
  outputTypes: FeelType[],
  compiler: Compiler,
): Rule {
  const id = element.attribute('id');
  const tests = element.childrenNamed('inputEntry').map((entry) => compiler.unaryTests(entry));
  const outputs = element
    .childrenNamed('outputEntry')
    .map((entry, index) =>
      compiler.typed(compiler.expression(entry), outputTypes[index] ?? ANY, `Output ${index + 1} of rule ${number}`),
    );
  if (tests.length === inputCount && outputs.length === outputTypes.length) return { id, number, tests, outputs };
  const message =
    `Rule ${number} of ${placeOf(element)} has ${tests.length} input and ${outputs.length} output entries, but the ` +
    `table has ${inputCount} and ${outputTypes.length} columns. Give it one entry for each column.`;
  const fault = compiler.model.reporter.error(element, 'INVALID_RULE', message);
  return { id, number, tests: [fault], outputs: [fault] };
}
