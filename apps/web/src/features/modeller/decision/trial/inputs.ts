import { compile, FeelSyntaxError, readingsOf, type VariableReading } from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';

export type InputType = 'string' | 'number' | 'boolean' | 'date' | 'time' | 'dateTime' | 'duration' | 'any';

/** A value that a decision reads from the variables. */
export interface TrialInput {
  /** `order.total` is `['order', 'total']`. */
  path: string[];
  type: InputType;
  /** The texts that the decision compares it with. */
  suggestions: string[];
}

const MAX_DEPTH = 4;
const MAX_SUGGESTIONS = 50;
const PLAIN_CELL = /^[^a-z_`]*$/i;
const STRING = /"((?:[^"\\]|\\.)*)"/g;
const TYPES: [RegExp, InputType][] = [
  [/^string$/, 'string'],
  [/^(?:number|integer|int|long|double|float|decimal)$/, 'number'],
  [/^boolean$/, 'boolean'],
  [/^date$/, 'date'],
  [/^time$/, 'time'],
  [/^(?:dateTime|date and time)$/, 'dateTime'],
  [/duration$/i, 'duration'],
];

const plainName = (reference = ''): string => reference.trim().replace(/^(?:.*:|feel\.)/, '');
const typeNamed = (name: string): InputType | undefined => TYPES.find(([pattern]) => pattern.test(name))?.[1];
const textOf = (element: XmlElement | undefined): string => element?.child('text')?.text.trim() ?? '';
const stringsIn = (source: string): string[] => [...source.matchAll(STRING)].map(([, text = '']) => text);

function readingsIn(source: string): VariableReading[] {
  try {
    return readingsOf(compile(source)).filter(({ isInFilter }) => !isInFilter);
  } catch (error) {
    // It is listed among the problems.
    if (error instanceof FeelSyntaxError) return [];
    throw error;
  }
}

/** A declared value, taken apart if its type has components. */
function declared(root: XmlElement, path: string[], type: XmlElement | string, depth = 0): TrialInput[] {
  const whole = (as: InputType = 'any'): TrialInput[] => [{ path, type: as, suggestions: [] }];
  if (depth > MAX_DEPTH) return whole();
  if (typeof type === 'string') {
    const definition = root.childrenNamed('itemDefinition').find((each) => each.attribute('name') === plainName(type));
    return definition ? declared(root, path, definition, depth + 1) : whole(typeNamed(plainName(type)));
  }
  if (type.attribute('isCollection') === 'true') return whole();
  const components = type.childrenNamed('itemComponent');
  if (components.length > 0)
    return components.flatMap((each) => declared(root, [...path, each.attribute('name') ?? ''], each, depth));
  const allowed = stringsIn(textOf(type.child('allowedValues')));
  return declared(root, path, type.child('typeRef')?.text ?? '', depth).map((input) => {
    return { ...input, suggestions: [...allowed, ...input.suggestions] };
  });
}

/** The decision and all that it requires. */
function graphOf(root: XmlElement, id: string): XmlElement[] {
  const byId = new Map(root.children.map((child) => [child.attribute('id'), child]));
  const found = new Set([byId.get(id)]);
  for (const element of found) {
    if (element?.name !== 'decision') continue;
    for (const requirement of element.children.filter(({ name }) =>
      /^(?:information|knowledge)Requirement$/.test(name),
    ))
      for (const reference of requirement.children)
        found.add(byId.get(reference.attribute('href')?.replace(/^.*#/, '') ?? ''));
  }
  return [...found].filter((element) => element !== undefined);
}

/** The names that the file itself gives a meaning, which are therefore no variables. */
function ownNames(root: XmlElement, decision: XmlElement, graph: XmlElement[]): Set<string | undefined> {
  const others = graph.filter((element) => element !== decision && element.name !== 'inputData');
  const inside = [...decision.descendants()];
  return new Set([
    'cellInput',
    ...root.childrenNamed('import').map((each) => each.attribute('name')),
    ...others.flatMap((each) => [
      each.attribute('name'),
      each.attribute('id'),
      each.child('variable')?.attribute('name'),
    ]),
    ...others
      .flatMap((each) => each.child('decisionTable')?.childrenNamed('output') ?? [])
      .map((each) => each.attribute('name')),
    ...inside
      .filter(({ name, parent }) => name === 'formalParameter' || (name === 'variable' && parent !== decision))
      .map((each) => each.attribute('name')),
    ...inside
      .flatMap(({ attributes }) => attributes.filter(({ name }) => /^(?:iterator|input)Variable$/.test(name)))
      .map(({ value }) => value),
  ]);
}

function* readIn(decision: XmlElement): Generator<TrialInput> {
  const seen = new Set<string>();
  for (const element of decision.descendants(({ name }) => name !== 'extensionElements')) {
    const source =
      /^(?:inputExpression|inputEntry|outputEntry|defaultOutputEntry|literalExpression)$/.test(element.name) &&
      textOf(element);
    if (!source || seen.has(source) || PLAIN_CELL.test(source.replaceAll(STRING, ''))) continue;
    const column = element.name === 'inputExpression' ? element.parent : undefined;
    if (!column) seen.add(source);
    const readings = readingsIn(
      element.name === 'inputEntry' ? `null in (${source.replace(/^not\s*\(([^]*)\)$/, '$1')})` : source,
    );
    for (const { path, type, texts, isWhole } of readings) {
      // In `assert(amount, …)` or `abs(amount)`, the column's type is the best hint that there is.
      const isOnly = readings.every((other) => other.path.join() === path.join());
      const ofColumn =
        column && (isWhole || (isOnly && !type)) ? typeNamed(plainName(element.attribute('typeRef'))) : undefined;
      const isHinted = isWhole || ofColumn === 'number';
      const table = column?.parent;
      const index = column && isWhole ? (table?.childrenNamed('input').indexOf(column) ?? -1) : -1;
      const cells =
        index < 0
          ? []
          : [
              column?.child('inputValues'),
              ...(table?.childrenNamed('rule') ?? []).map((rule) => rule.childrenNamed('inputEntry')[index]),
            ];
      const suggestions = [...texts, ...cells.flatMap((cell) => stringsIn(textOf(cell)))];
      yield { path, type: (isHinted ? ofColumn : undefined) ?? type ?? 'any', suggestions };
    }
  }
}

const startsWith = (path: string[], start: string[]): boolean => start.every((name, index) => path[index] === name);

/** What must be filled in to try a decision: its declared inputs, and whatever else its expressions read. */
export function inputsOf(root: XmlElement, decisionId: string): TrialInput[] {
  const graph = graphOf(root, decisionId);
  const stated = graph
    .filter(({ name }) => name === 'inputData')
    .flatMap((data) => {
      const variable = data.child('variable');
      return declared(
        root,
        [variable?.attribute('name') ?? data.attribute('name') ?? ''],
        variable?.attribute('typeRef') ?? '',
      );
    });
  const read = graph
    .filter(({ name }) => name === 'decision')
    .flatMap((decision) => {
      const own = ownNames(root, decision, graph);
      return [...readIn(decision)].filter(({ path }) => !own.has(path[0]));
    });

  const inputs = new Map<string, TrialInput>();
  for (const input of [...stated, ...read]) {
    const known = inputs.get(input.path.join('.'));
    const suggestions = [...new Set([...(known?.suggestions ?? []), ...input.suggestions])].slice(0, MAX_SUGGESTIONS);
    const type = known && known.type !== 'any' ? known.type : input.type;
    inputs.set(input.path.join('.'), {
      path: input.path,
      type,
      suggestions: /^(?:string|any)$/.test(type) ? suggestions : [],
    });
  }
  // Of `order` and `order.total`, only one can be filled in. A date has a `year`, but is entered whole.
  const all = [...inputs.values()];
  const holds = (outer: TrialInput, inner: TrialInput): boolean =>
    outer !== inner && startsWith(inner.path, outer.path);
  const isWhole = (input: TrialInput): boolean =>
    input.type !== 'any' || read.some(({ path }) => path.join('.') === input.path.join('.'));
  return all.filter(
    (input) =>
      !all.some((other) => (holds(other, input) && isWhole(other)) || (holds(input, other) && !isWhole(input))),
  );
}
