import type { Json, JsonObject } from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';

/** One expected result of one test case of the DMN Technology Compatibility Kit, as JSON. */
export interface TckCase {
  id: string;
  /** The name of the decision, service or knowledge model to evaluate. */
  target: string;
  /** For a decision service, the output decision whose result is expected. */
  output?: string;
  variables: JsonObject;
  expected: Json;
  /** A failure will do as well as the expected value, which is null. */
  expectsError: boolean;
}

const XSI = 'http://www.w3.org/2001/XMLSchema-instance';
const NUMERIC_TYPES = new Set(['decimal', 'double', 'float', 'integer', 'int', 'long']);
/** The kit rounds its expected numbers, some to as few as eight places. */
const TOLERANCE = 1e-8;

/** Reads a `*-test-*.xml` file. */
export function readTckCases(root: XmlElement): { modelName: string; cases: TckCase[] } {
  const cases = root.childrenNamed('testCase').flatMap((testCase) => {
    const variables = namedValues(testCase.childrenNamed('inputNode'));
    const invocable = testCase.attribute('invocableName');
    return testCase.childrenNamed('resultNode').map((node): TckCase => {
      const name = node.attribute('name') ?? '';
      return {
        id: `${testCase.attribute('id') ?? ''} ${name}`,
        target: invocable ?? name,
        output: invocable === undefined ? undefined : name,
        variables,
        expected: valueOf(node.child('expected')),
        expectsError: node.attribute('errorResult') === 'true',
      };
    });
  });
  return { modelName: root.child('modelName')?.text.trim() ?? '', cases };
}

function namedValues(elements: XmlElement[]): JsonObject {
  return Object.fromEntries(elements.map((element) => [element.attribute('name') ?? '', valueOf(element)]));
}

function isNil(element: XmlElement): boolean {
  return element.attribute('nil', XSI) === 'true';
}

function valueOf(element: XmlElement | undefined): Json {
  if (!element || isNil(element)) return null;
  const [value, list] = [element.child('value'), element.child('list')];
  if (list) return isNil(list) ? null : list.childrenNamed('item').map(valueOf);
  if (!value) return namedValues(element.childrenNamed('component'));
  if (isNil(value)) return null;
  const type = value.resolveName(value.attribute('type', XSI) ?? 'string').name;
  if (NUMERIC_TYPES.has(type)) return Number(value.text);
  if (type === 'boolean') return value.text.trim() === 'true';
  if (type === 'duration') return canonicalDuration(value.text.trim());
  return type === 'string' ? value.text : value.text.trim();
}

/** The kit writes parts that are zero, as in P1Y0M, where the canonical form has none. */
function canonicalDuration(text: string): string {
  const short = text.replace(/(?<=[A-Z])0+[YMDHS]/g, '').replace(/T$/, '');
  if (/\d/.test(short)) return short;
  return /[DT]/.test(text) ? 'PT0S' : 'P0M';
}

/** Whether a result is what the case expects. */
export function meetsExpectation({ output, expected }: TckCase, result: Json): boolean {
  const isOneOfSeveral = output !== undefined && isObject(result) && Object.hasOwn(result, output);
  return isSame(isOneOfSeveral ? result[output] : result, expected);
}

function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isSame(actual: Json | undefined, expected: Json): boolean {
  if (typeof expected === 'number' && typeof actual === 'number') {
    return Math.abs(actual - expected) <= Math.max(TOLERANCE, Math.abs(expected) * 1e-14);
  }
  if (Array.isArray(expected) && Array.isArray(actual)) {
    return actual.length === expected.length && expected.every((item, index) => isSame(actual[index], item));
  }
  if (isObject(expected) && isObject(actual)) {
    const entries = Object.entries(expected);
    return entries.length === Object.keys(actual).length && entries.every(([key, item]) => isSame(actual[key], item));
  }
  return actual === expected;
}
