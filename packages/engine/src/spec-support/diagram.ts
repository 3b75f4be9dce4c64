// Short ways to write BPMN in specs. Each function gives XML.

export interface Each {
  /** A collection, whose items are called `item`; or else a `count`. */
  of?: string;
  count?: string;
  sequential?: boolean;
  /** Gathers each iteration's `element`, by default `result`. */
  into?: string;
  element?: string;
  until?: string;
  max?: number | string;
}

export interface Options {
  /** Mappings, from target to FEEL source. */
  inputs?: Record<string, string>;
  outputs?: Record<string, string>;
  /** The job types of execution listeners. */
  before?: string[];
  after?: string[];
  each?: Each;
  loop?: { while?: string; testBefore?: boolean; max?: number };
  attributes?: Attributes;
  extensions?: string;
}

type Attributes = Record<string, string | number | boolean | undefined>;

const escape = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');

export function tag(name: string, attributes: Attributes = {}, ...content: string[]): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const opening = [name, ...given.map(([key, value]) => `${key}="${escape(String(value))}"`)].join(' ');
  return content.join('') === '' ? `<${opening} />` : `<${opening}>${content.join('')}</${name}>`;
}

const around = (name: string, ...content: string[]): string => (content.join('') ? tag(name, {}, ...content) : '');
const feel = (source: string | undefined): string | undefined => source && `=${source}`;
const formula = (name: string, source: string | undefined): string => around(name, escape(feel(source) ?? ''));

function multiInstance({ of, count, sequential, into, element = 'result', until, max }: Each): string {
  const settings = {
    ...(of && { inputCollection: feel(of), inputElement: 'item' }),
    ...(into && { outputCollection: into, outputElement: feel(element) }),
  };
  return tag(
    'multiInstanceLoopCharacteristics',
    { isSequential: sequential },
    around(
      'extensionElements',
      of || into ? tag('zeebe:loopCharacteristics', settings) : '',
      max === undefined ? '' : tag('millrace:concurrency', { max }),
    ),
    formula('loopCardinality', count),
    formula('completionCondition', until),
  );
}

export function element(name: string, id: string, options: Options = {}, ...content: string[]): string {
  const { inputs = {}, outputs = {}, before = [], after = [], each, loop, attributes, extensions = '' } = options;
  const mappings = (kind: string, all: Record<string, string>): string[] =>
    Object.entries(all).map(([target, source]) => tag(`zeebe:${kind}`, { source: feel(source), target }));
  const listeners = (eventType: string, types: string[]): string[] =>
    types.map((type) => tag('zeebe:executionListener', { eventType, type }));
  const repetition = { testBefore: loop?.testBefore, loopMaximum: loop?.max };
  return tag(
    name,
    { id, ...attributes },
    around(
      'extensionElements',
      extensions,
      around('zeebe:ioMapping', ...mappings('input', inputs), ...mappings('output', outputs)),
      around('zeebe:executionListeners', ...listeners('start', before), ...listeners('end', after)),
    ),
    each ? multiInstance(each) : '',
    loop ? tag('standardLoopCharacteristics', repetition, formula('loopCondition', loop.while)) : '',
    ...content,
  );
}

const extended = (options: Options, extension: string, attributes?: Attributes): Options => ({
  ...options,
  extensions: extension + (options.extensions ?? ''),
  attributes: { ...attributes, ...options.attributes },
});

/** A service task. Its job type is its id, unless one is given. */
export const job = (id: string, { type = id, ...options }: Options & { type?: string } = {}): string =>
  element('serviceTask', id, extended(options, tag('zeebe:taskDefinition', { type })));

export const script = (id: string, resultVariable: string, source: string, options: Options = {}): string =>
  element('scriptTask', id, extended(options, tag('zeebe:script', { expression: feel(source), resultVariable })));

export const call = (id: string, processId: string, options: Options = {}, settings: Attributes = {}): string =>
  element('callActivity', id, extended(options, tag('zeebe:calledElement', { processId, ...settings })));

export const decision = (id: string, decisionId: string, resultVariable: string, options: Options = {}): string =>
  element('businessRuleTask', id, extended(options, tag('zeebe:calledDecision', { decisionId, resultVariable })));

export function adHoc(
  id: string,
  active: string,
  until: string | undefined,
  options: Options,
  ...content: string[]
): string {
  const settings = tag('zeebe:adHoc', { activeElementsCollection: feel(active) });
  return element('adHocSubProcess', id, extended(options, settings), ...content, formula('completionCondition', until));
}

export const flow = (from: string, to: string, condition?: string): string =>
  tag(
    'sequenceFlow',
    { id: `${from}-${to}`, sourceRef: from, targetRef: to },
    formula('conditionExpression', condition),
  );

/** Flows along each path, where a path is ids between spaces. */
export const flows = (...paths: string[]): string =>
  paths
    .map((path) => path.split(' '))
    .flatMap((ids) => ids.slice(1).map((to, index) => flow(ids[index] ?? '', to)))
    .join('');

/** Event definitions. `definitions` declares what they name. A message's correlation key is the variable `key`. */
export const on = {
  message: (name: string): string => tag('messageEventDefinition', { messageRef: `message.${name}` }),
  signal: (name: string): string => tag('signalEventDefinition', { signalRef: `signal.${name}` }),
  error: (code?: string): string => tag('errorEventDefinition', { errorRef: code && `error.${code}` }),
  escalation: (code?: string): string =>
    tag('escalationEventDefinition', { escalationRef: code && `escalation.${code}` }),
  timer: (value: string, form = 'Duration'): string =>
    tag('timerEventDefinition', {}, around(`time${form}`, escape(value))),
  condition: (source: string): string => tag('conditionalEventDefinition', {}, formula('condition', source)),
  compensation: (activityRef?: string, waitForCompletion?: boolean): string =>
    tag('compensateEventDefinition', { activityRef, waitForCompletion }),
  link: (name: string): string => tag('linkEventDefinition', { name }),
  cancel: tag('cancelEventDefinition'),
  terminate: tag('terminateEventDefinition'),
};

type EventWriter = (id: string, definition?: string, options?: Options) => string;
const event =
  (name: string): EventWriter =>
  (id, definition = '', options) =>
    element(name, id, options, definition);

export const start = event('startEvent');
export const end = event('endEvent');
export const catching = event('intermediateCatchEvent');
export const throwing = event('intermediateThrowEvent');

export const boundary = (
  id: string,
  host: string,
  definition: string,
  interrupts = true,
  options: Options = {},
): string =>
  element(
    'boundaryEvent',
    id,
    extended(options, '', { attachedToRef: host, cancelActivity: interrupts && undefined }),
    definition,
  );

export const gateway = (kind: string, id: string, defaultTo?: string): string =>
  tag(`${kind}Gateway`, { id, default: defaultTo && `${id}-${defaultTo}` });

const idOf = (xml: string): string => / id="([^"]+)"/.exec(xml)?.[1] ?? '';

/** These elements, with a flow from each to the next. */
export const sequence = (...elements: string[]): string => elements.join('') + flows(elements.map(idOf).join(' '));

/** Makes `handler`, an activity, undo the activity `host`. */
export const undoneBy = (host: string, handler: string): string =>
  boundary(`${host}Compensation`, host, on.compensation()) +
  handler.replace(/ id="[^"]+"/, '$& isForCompensation="true"') +
  tag('association', { id: `${host}Undoing`, sourceRef: `${host}Compensation`, targetRef: idOf(handler) });

/** An event sub-process whose start event, `<id>Start`, leads through `steps`. */
export function eventSubProcess(id: string, definition: string, interrupts: boolean, ...steps: string[]): string {
  const first = start(`${id}Start`, definition, { attributes: { isInterrupting: interrupts && undefined } });
  return element('subProcess', id, { attributes: { triggeredByEvent: true } }, sequence(first, ...steps));
}

export const processOf = (id: string, content: string, options: Options = {}): string =>
  element('process', id, extended(options, '', { isExecutable: true }), content);

function declare(kind: string, name: string): string {
  const id = `${kind}.${name}`;
  if (kind === 'error' || kind === 'escalation') return tag(kind, { id, [`${kind}Code`]: name });
  const key =
    kind === 'message' ? around('extensionElements', tag('zeebe:subscription', { correlationKey: '=key' })) : '';
  return tag(kind, { id, name }, key);
}

export function definitions(...processes: string[]): string {
  const named = [...processes.join('').matchAll(/Ref="(message|signal|error|escalation)\.([^"]+)"/g)];
  const attributes = {
    xmlns: 'http://www.omg.org/spec/BPMN/20100524/MODEL',
    'xmlns:zeebe': 'http://camunda.org/schema/zeebe/1.0',
    'xmlns:millrace': 'urn:millrace:bpmn:1',
    id: 'definitions',
    targetNamespace: 'urn:millrace:tests',
  };
  return tag(
    'definitions',
    attributes,
    ...new Set(named.map(([, kind = '', name = '']) => declare(kind, name))),
    ...processes,
  );
}

/** A DMN file whose one decision is a literal expression over the variable `amount`. */
export function decisionFile(id: string, source: string): string {
  const attributes = {
    xmlns: 'https://www.omg.org/spec/DMN/20191111/MODEL/',
    id: 'decisions',
    name: id,
    namespace: 'urn:millrace:tests',
  };
  return tag(
    'definitions',
    attributes,
    tag('decision', { id, name: id }, around('literalExpression', around('text', escape(source)))),
  );
}
