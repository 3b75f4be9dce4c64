import { describe, expect, it } from 'vitest';
import { errorsOf, extensions, flagged, JOB, leadingTo, nodeOf } from '../spec-support/diagram.ts';

const task = (tag: string, extension = '', attributes = '', content = ''): string =>
  leadingTo(`<${tag} id="x" ${attributes}>${extensions(extension)}${content}</${tag}>`);
const service = (extension: string, content = ''): string => task('serviceTask', JOB + extension, '', content);
const mapping = (content: string): string => service(`<zeebe:ioMapping>${content}</zeebe:ioMapping>`);
const multiInstance = (settings: string, content = '', attributes = ''): string =>
  `<multiInstanceLoopCharacteristics ${attributes}>` +
  `${extensions(`<zeebe:loopCharacteristics ${settings}/>`)}${content}</multiInstanceLoopCharacteristics>`;

const SCRIPT = '<zeebe:script expression="= a + b" resultVariable="sum"/>';
const DECISION = '<zeebe:calledDecision decisionId="fee" resultVariable="r" bindingType="deployment"/>';

describe('kinds of activity', () => {
  it.each([
    ['task', '', { kind: 'plainTask' }],
    ['manualTask', '', { kind: 'plainTask' }],
    ['serviceTask', JOB, { kind: 'jobTask', job: { type: 'work' } }],
    ['sendTask', '<zeebe:taskDefinition type=" =kind "/>', { kind: 'jobTask', job: { type: { source: 'kind' } } }],
    ['scriptTask', JOB, { kind: 'jobTask' }],
    ['businessRuleTask', JOB, { kind: 'jobTask' }],
    ['userTask', JOB, { kind: 'userTask' }],
    ['scriptTask', SCRIPT, { kind: 'scriptTask', expression: { source: 'a + b' }, resultVariable: 'sum' }],
    ['businessRuleTask', DECISION, { kind: 'decisionTask', decisionId: 'fee', binding: { kind: 'deployment' } }],
    ['subProcess', '', { kind: 'subProcess', variant: 'embedded', children: [] }],
    ['transaction', '', { kind: 'subProcess', variant: 'transaction' }],
  ])('reads a %s with %s', (tag, extension, expected) => {
    expect(nodeOf(task(tag, extension))).toMatchObject({ tag, parentId: 'p', ...expected });
  });

  it('reads a receive task', () => {
    expect(nodeOf(task('receiveTask', '', 'messageRef="paid"'))).toMatchObject({
      triggers: [{ kind: 'message', name: 'Paid', correlationKey: { source: 'orderId' } }],
    });
  });

  it('reads a call activity', () => {
    const called =
      '<zeebe:calledElement processId="ship" bindingType="versionTag" versionTag="v2" propagateAllChildVariables="0"/>';

    expect(nodeOf(task('callActivity', called))).toMatchObject({
      processId: 'ship',
      binding: { kind: 'versionTag', tag: 'v2' },
      propagateAllParentVariables: true,
      propagateAllChildVariables: false,
    });
  });

  it("falls back on the standard's calledElement", () => {
    expect(nodeOf(task('callActivity', '', 'calledElement="tns:ship"'))).toMatchObject({ processId: 'ship' });
  });

  it('reads an ad-hoc sub-process', () => {
    const settings = '<zeebe:adHoc activeElementsCollection="=ids" outputCollection="all" outputElement="=one"/>';
    const content = '<task id="a"/><completionCondition>done</completionCondition>';
    const xml = task('adHocSubProcess', settings, 'ordering="Sequential" cancelRemainingInstances="false"', content);

    expect(nodeOf(xml)).toMatchObject({
      activeElements: { source: 'ids' },
      sequential: true,
      cancelRemaining: false,
      completionCondition: { source: 'done' },
      output: { collection: 'all', localName: 'one' },
      children: [{ id: 'a', parentId: 'x' }],
    });
  });

  it.each([
    ['NO_JOB_TYPE', task('serviceTask', '', 'camunda:class="Charge"')],
    ['NO_JOB_TYPE', task('sendTask', '<zeebe:taskDefinition type=" "/>')],
    ['NOT_FEEL', task('serviceTask', '<zeebe:taskDefinition type="${kind}"/>')],
    ['NOT_FEEL', task('scriptTask', '', 'scriptFormat="groovy"', '<script>println 1</script>')],
    ['NO_IMPLEMENTATION', task('scriptTask')],
    ['NO_IMPLEMENTATION', task('businessRuleTask')],
    ['NO_IMPLEMENTATION', task('callActivity')],
    ['CONFLICTING_SETTINGS', task('scriptTask', JOB + SCRIPT)],
    ['CONFLICTING_SETTINGS', task('businessRuleTask', JOB + DECISION)],
    ['MISSING_VALUE', task('scriptTask', '<zeebe:script expression="=1"/>')],
    ['MISSING_VALUE', task('receiveTask')],
    ['MISSING_VALUE', task('callActivity', '<zeebe:calledElement processId="a" bindingType="versionTag"/>')],
    ['INVALID_VALUE', task('callActivity', '<zeebe:calledElement processId="a" bindingType="newest"/>')],
    ['INVALID_VALUE', task('scriptTask', '<zeebe:script expression="=1" resultVariable="=sum"/>')],
    ['INVALID_VALUE', task('task', '', 'isForCompensation="yes"')],
    ['INVALID_VALUE', task('serviceTask', `<zeebe:taskDefinition type="${'a'.repeat(501)}"/>`)],
    ['UNSUPPORTED_ELEMENT', task('receiveTask', '', 'messageRef="paid" instantiate="true"')],
    ['UNSUPPORTED_ELEMENT', task('adHocSubProcess', JOB)],
    ['UNSUPPORTED_ELEMENT', task('transaction', '', 'triggeredByEvent="true"')],
    ['UNSUPPORTED_ELEMENT', task('task', '', 'startQuantity="2"')],
    ['UNSUPPORTED_ELEMENT', leadingTo('<callActivity id="x" calledElement="g"/>', '<globalUserTask id="g"/>')],
  ])('refuses with %s (case %#)', (code, xml) => {
    expect(errorsOf(xml)).toEqual([`${code} x`]);
  });
});

describe('jobs', () => {
  const retryOf = (xml: string): unknown => {
    const node = nodeOf(xml);
    return node?.kind === 'jobTask' && node.job.retry;
  };

  it('fills in the default retry policy', () => {
    expect(retryOf(service(''))).toEqual({
      initialIntervalMs: 1000,
      coefficient: 2,
      maxIntervalMs: 60_000,
      maxAttempts: 3,
      jitter: 'full',
      nonRetryable: [],
    });
  });

  it('prefers millrace:retry to retries', () => {
    const retry =
      '<millrace:retry initialInterval="500ms" coefficient="1.5" maxInterval="PT1H" maxAttempts="9" jitter="none" ' +
      'nonRetryable="Fraud, Closed,"/>';

    expect(retryOf(task('serviceTask', `<zeebe:taskDefinition type="a" retries="5"/>${retry}`))).toEqual({
      initialIntervalMs: 500,
      coefficient: 1.5,
      maxIntervalMs: 3_600_000,
      maxAttempts: 9,
      jitter: 'none',
      nonRetryable: ['Fraud', 'Closed'],
    });
  });

  it.each([
    ['5', 5],
    ['0', 1],
    ['=tries', { source: 'tries' }],
  ])('reads retries="%s"', (retries, maxAttempts) => {
    const xml = task('serviceTask', `<zeebe:taskDefinition type="a" retries="${retries}"/>`);

    expect(retryOf(xml)).toMatchObject({ maxAttempts });
  });

  it('does not cut a long first interval to the default maximum', () => {
    expect(retryOf(service('<millrace:retry initialInterval="5m"/>'))).toMatchObject({ maxIntervalMs: 300_000 });
  });

  it.each([
    'initialInterval="soon"',
    'initialInterval="2m" maxInterval="1m"',
    'coefficient="0.5"',
    'coefficient="1,5"',
    'maxAttempts="0"',
    'maxAttempts="2.5"',
    'jitter="some"',
  ])('refuses %s', (attributes) => {
    expect(errorsOf(service(`<millrace:retry ${attributes}/>`))).toEqual(['INVALID_VALUE x']);
  });

  it('keeps headers as text, whatever their names', () => {
    const headers = '<zeebe:header key="__proto__" value=" =${a} "/><zeebe:header key="constructor"/>';
    const node = nodeOf(service(`<zeebe:taskHeaders>${headers}</zeebe:taskHeaders>`));

    expect(node?.kind === 'jobTask' && Object.entries(node.job.headers)).toEqual([
      ['__proto__', ' =${a} '],
      ['constructor', ''],
    ]);
  });

  it('refuses two values for one header', () => {
    const headers = '<zeebe:header key="a" value="1"/><zeebe:header key="a" value="2"/>';

    expect(errorsOf(service(`<zeebe:taskHeaders>${headers}</zeebe:taskHeaders>`))).toEqual(['CONFLICTING_SETTINGS x']);
  });

  it('reads execution listeners in order, and the owner', () => {
    const listeners =
      '<zeebe:executionListeners><zeebe:executionListener eventType="end" type="c" retries="7"/>' +
      '<zeebe:executionListener eventType="start" type="a"/><zeebe:executionListener eventType="start" type="b"/>' +
      '</zeebe:executionListeners>';

    expect(nodeOf(service(`${listeners}<millrace:owner group="ops"/>`))).toMatchObject({
      startListeners: [{ type: 'a' }, { type: 'b' }],
      endListeners: [{ type: 'c', retry: { maxAttempts: 7 } }],
      owner: 'ops',
    });
  });
});

describe('mappings', () => {
  it('reads expressions, constants and nested targets', () => {
    const content =
      '<zeebe:input source=" = a " target=" order . total "/><zeebe:input source=" ${b} " target="`a.b`.c"/>' +
      '<zeebe:input target="local"/><zeebe:output source="=c" target="größe"/>';

    expect(nodeOf(mapping(content))).toMatchObject({
      inputs: [
        { source: { source: 'a' }, target: ['order', 'total'] },
        { source: ' ${b} ', target: ['a.b', 'c'] },
        { source: { source: 'null' }, target: ['local'] },
      ],
      outputs: [{ source: { source: 'c' }, target: ['größe'] }],
    });
  });

  it.each(['a..b', '.a', 'a.', '=a', 'a[1]', '`a', `${'a.'.repeat(100)}a`])('refuses the target %s', (target) => {
    expect(errorsOf(mapping(`<zeebe:input source="=1" target="${target}"/>`))).toEqual(['INVALID_VALUE x']);
  });

  it.each([
    ['<zeebe:input source="=1"/>', 'MISSING_VALUE'],
    ['<zeebe:output target="a"/>', 'MISSING_VALUE'],
    ['<zeebe:output source="=1 +" target="a"/>', 'INVALID_EXPRESSION'],
  ])('refuses %s', (content, code) => {
    expect(errorsOf(mapping(content))).toEqual([`${code} x`]);
  });
});

describe('loops', () => {
  it('reads a multi-instance over a collection', () => {
    const loop = multiInstance(
      'inputCollection="=items" inputElement="item" outputCollection="all" outputElement="=quote.price"',
      '<completionCondition>=enough</completionCondition>',
      'isSequential="1"',
    );

    expect(nodeOf(service('<millrace:concurrency max="4"/>', loop))).toMatchObject({
      loop: {
        kind: 'multiInstance',
        sequential: true,
        source: { collection: { source: 'items' } },
        inputElement: 'item',
        output: { collection: 'all', element: { source: 'quote.price' }, localName: 'quote' },
        completionCondition: { source: 'enough' },
        maxActive: 4,
      },
    });
  });

  it.each(['a + b', 'sum(a)', '{a: a}', 'null'])('gives no local name to the output element %s', (element) => {
    const loop = multiInstance(`inputCollection="=items" outputCollection="all" outputElement="=${element}"`);

    expect(nodeOf(service('', loop))).toMatchObject({ loop: { output: { collection: 'all', localName: undefined } } });
  });

  it('reads a cardinality with no leading =', () => {
    expect(nodeOf(service('', multiInstance('', '<loopCardinality> 3 </loopCardinality>')))).toMatchObject({
      loop: { sequential: false, source: { cardinality: { source: '3' } } },
    });
  });

  it('reads a standard loop', () => {
    const loop =
      '<standardLoopCharacteristics testBefore="true" loopMaximum="5"><loopCondition>again</loopCondition>' +
      '</standardLoopCharacteristics>';

    expect(nodeOf(service('', loop))).toMatchObject({
      loop: { kind: 'standardLoop', testBefore: true, maximum: 5, condition: { source: 'again' } },
    });
  });

  it('warns of a standard loop that says nothing', () => {
    expect(flagged(service('', '<standardLoopCharacteristics/>'), 'NO_EFFECT')).toEqual(['x']);
  });

  it.each([
    ['NO_LOOP_SOURCE', multiInstance('')],
    ['CONFLICTING_SETTINGS', multiInstance('inputCollection="=a"', '<loopCardinality>3</loopCardinality>')],
    ['CONFLICTING_SETTINGS', `${multiInstance('inputCollection="=a"')}<standardLoopCharacteristics loopMaximum="2"/>`],
    ['MISSING_VALUE', multiInstance('inputCollection="=a" outputCollection="all"')],
    ['MISSING_VALUE', multiInstance('inputCollection="=a" outputElement="=one"')],
    ['NOT_FEEL', multiInstance('', '<loopCardinality>${n}</loopCardinality>')],
    ['UNSUPPORTED_ELEMENT', multiInstance('inputCollection="=a"', '', 'behavior="One" oneBehaviorEventRef="e"')],
    ['UNKNOWN_ELEMENT', multiInstance('inputCollection="=a"', '<complexBehaviorDefinition/>')],
  ])('refuses with %s (case %#)', (code, loop) => {
    expect(errorsOf(service('', loop))).toEqual([`${code} x`]);
  });
});
