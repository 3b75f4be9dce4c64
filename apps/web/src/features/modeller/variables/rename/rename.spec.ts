import type { JsonObject } from '@millrace/feel';
import { describe, expect, it } from 'vitest';
import {
  type Contents,
  decide,
  decisions,
  diagram,
  flow,
  form,
  job,
  knowing,
  literal,
  loop,
  mappings,
  script,
  step,
  task,
  variableIn,
} from '../projects.fixture.ts';
import { caveatsOf } from './caveats.ts';
import { planRename } from './plan.ts';
import { type Reach, reachOf } from './reach.ts';

type Samples = Record<string, JsonObject>;

function reach(contents: Contents, id: string, samples?: Samples): Reach {
  const knowledge = knowing(contents, samples);
  return reachOf(knowledge, variableIn(knowledge, id));
}

/** The project afterwards, or why not. */
function renamed(contents: Contents, id: string, name: string, samples?: Samples): Contents | string {
  const plan = planRename(reach(contents, id, samples), name);
  if ('reason' in plan) return plan.reason;
  return { ...contents, ...Object.fromEntries(plan.files.map(({ after }) => [after.name, after.content])) };
}

/** `project` is given the name for the places that must change. Whatever it writes as `total` must not. */
function expectRenamed(project: (name: string) => Contents, id = 'total', samples?: Samples): void {
  expect(renamed(project('total'), id, 'sum2', samples)).toEqual(project('sum2'));
}

const withScript = (expression: string, name = 'total'): Contents => ({
  'p.bpmn': diagram(script('write', '1', name) + script('read', expression)),
});

it('renames in a form that has no id but its name', () => {
  expectRenamed((name) => ({
    'p.bpmn': diagram(task('ask', 'review') + script('read', name)),
    'review.form': JSON.stringify({ components: [{ type: 'number', key: name }] }),
  }));
});

describe('renaming in an expression', () => {
  it.each([
    '§ + §.net * -§',
    '§ + string length("total") // total',
    'order.total + § + subtotal + total price + totals /* total */',
    '{ total: §, twice: total * 2 }',
    '{ before: §, total: 1, inner: { after: total } }.total + §',
    '{ "total": §, twice: total * 2 }',
    '{ f: function() total, total: 1 }.f() + §',
    '(for total in § return total) + §',
    'for a in §, total in a, b in total return total + b',
    'for i in 1..§ return i',
    '(some total in § satisfies total > 1) and (every x in xs satisfies x < §)',
    'sort(§, function(total, b) total < b)',
    'round up(n: §, scale: 2) + (function(total) total)(total: §)',
    'total(§)',
    'if § between 1 and § then § in [1..§] else § instance of number',
    '[{ total: 1 }, { total: 2 }][total > 1] = §',
    '[1, 2, 3][item > §]',
    '(for x in xs return { n: x })[n > §]',
    'lines[item.price > §]',
    '§ + lines[item.total > 1 and total < 5]',
    'lines[price > §]',
    'lines[§]',
    'lines[§ + 1].price',
    '§ + lines[total > 1].total',
    'sum(lines.total) + count(lines[price > 1 and total > 1])',
    '"😀 <&>" + §',
    '1 +\n  §',
  ])('%s', (expression) => expectRenamed((name) => withScript(expression.replaceAll('§', name), name)));

  it.each([
    [
      'total',
      'grand total',
      'if total > 1 then total else order.total',
      'if grand total > 1 then grand total else order.total',
    ],
    ['total', 'order-id', 'total-1', '`order-id`-1'],
    ['total', 'profit and loss', 'total + 1', '`profit and loss` + 1'],
    ['total', 'return', 'total + 1', '`return` + 1'],
    ['total', 'date', 'total and time', '`date` and time'],
    ['total', 'count', 'count(total)', 'count(count)'],
    ['total', 'größe', 'total', 'größe'],
    [
      'grand total',
      'net',
      'grand   total + `grand total` + grand + grand total 2',
      'net + net + grand + grand total 2',
    ],
    ['order-id', 'id', '`order-id` + order-id2', 'id + order-id2'],
    ['a b', 'c', 'if `a b`then 1 else 2', 'if `c`then 1 else 2'],
  ])('%s to %s in %s', (from, to, before, after) => {
    expect(renamed(withScript(before, from), from, to)).toEqual(withScript(after, to));
  });

  it('lets the sample data tell a key of the items from a variable', () => {
    const doubtsWith = (lines: JsonObject[], condition = 'price > total'): unknown[] =>
      reach(withScript(`lines[${condition}]`), 'total', { p: { lines } })
        .spots.slice(1)
        .map(({ doubt }) => doubt ?? 'sure');
    expect(doubtsWith([])).toEqual(['likelyVariable']);
    expect(doubtsWith([{ price: 1 }])).toEqual(['sure']);
    expect(doubtsWith([{ price: 1 }, { total: 1 }])).toEqual([]);
    expect(doubtsWith([{ price: 1 }], 'total > 10')).toEqual(['likelyKey']);
  });

  it('asks about a name in a filter that nothing settles, and does as it is told', () => {
    const found = reach(withScript('lines[total > 10]'), 'total');
    expect(found.spots.map(({ doubt }) => doubt)).toEqual([undefined, 'likelyKey']);
    expect(planRename(found, 'sum2', found.spots)).toMatchObject({
      files: [{ after: { content: withScript('lines[sum2 > 10]', 'sum2')['p.bpmn'] } }],
    });
  });
});

describe('refusing a name', () => {
  it.each([
    ['', 'unchanged'],
    ['total', 'unchanged'],
    ['2nd', 'invalid'],
    ['a.b', 'invalid'],
    ['a  b', 'invalid'],
    ['a"b', 'invalid'],
    ['a`b', 'invalid'],
    ['a'.repeat(101), 'tooLong'],
    ['millrace', 'reserved'],
    ['loopCounter', 'reserved'],
    ['null', 'reserved'],
    ['__proto__', 'reserved'],
    ['out', 'taken'],
    ['xs', 'taken'],
    ['inSample', 'taken'],
    ['inScenario', 'taken'],
    ['x', 'hidden'],
    ['key', 'hidden'],
    ['price', 'hidden'],
    ['item', 'hidden'],
    ['partial', 'hidden'],
  ])('%s is %s', (name, reason) => {
    const project = {
      ...withScript('[for x in xs return x + total, { key: 1, b: total }, xs[price > total]]'),
      's.yaml': 'deploy: [p.bpmn]\nsteps:\n  - start: { process: p, variables: { inScenario: 1 } }',
    };
    expect(renamed(project, 'total', name, { p: { inSample: 1 } })).toBe(reason);
  });

  it('refuses what a form’s key or an approval’s evidence cannot hold', () => {
    const keyed = { 'p.bpmn': diagram(task('a', 'f')), 'f.form': form('f', { type: 'number', key: 'total' }) };
    const guarded = { 'p.bpmn': diagram(step('userTask', 'a', '<m:approval evidence="total"/>')) };
    expect([keyed, guarded].map((project) => renamed(project, 'total', 'grand total'))).toEqual(['unfit', 'unfit']);
  });

  it('refuses the name of something that a decision requires', () => {
    const project = {
      'p.bpmn': diagram(decide('a', 'top')),
      'd.dmn': decisions(`<decision id="base" name="Base">${literal('1')}</decision><decision id="top" name="Top">
        <informationRequirement><requiredDecision href="#base"/></informationRequirement>${literal('Base + total')}</decision>`),
    };
    expect(renamed(project, 'total', 'Base')).toBe('hidden');
  });
});

describe('renaming in a diagram', () => {
  it('reaches every setting that names a variable, and no plain text', () =>
    expectRenamed((n) => ({
      'p.bpmn': diagram(
        `<documentation>total</documentation>
        <extensionElements><m:case title="=${n}"/><m:column name="total" value="=${n}"/><m:column name="b" value="total"/>
          <m:request result="=${n}"/><m:searchAttribute name="total" value="=${n}"/></extensionElements>
        ${step(
          'userTask',
          'total',
          `<z:assignmentDefinition assignee="=${n}" candidateUsers="= ${n}" candidateGroups="total"/>
          <z:taskSchedule dueDate="=${n}" followUpDate="=${n}"/><z:priorityDefinition priority="=${n}"/>
          <m:approval evidence="subtotal, ${n}.net,order.total ${n}" distinctFrom="total"/>`,
        )}
        ${job(
          'b',
          `<m:retry maxAttempts="=${n}"/><m:effect statusJobType="=${n}"/><z:jobPriorityDefinition priority="=${n}"/>
          <z:taskHeaders><z:header key="total" value="=total"/></z:taskHeaders>
          <z:executionListeners><z:executionListener eventType="end" type="=${n}" retries="=${n}"/></z:executionListeners>
          ${mappings(
            [['total', 'a']],
            [
              [`=${n}`, `${n}.total`],
              ['=1', `order.total`],
              ['=1', `\`${n}\` . x`],
            ],
          )}`,
          loop(
            `inputCollection="${n}" outputCollection="${n}" outputElement="=${n} + 1"`,
            `<completionCondition>${n}</completionCondition>`,
          ),
        )}
        ${job('c', '', `<standardLoopCharacteristics><loopCondition>=loopCounter &lt; ${n}</loopCondition></standardLoopCharacteristics>`)}
        ${step('boundaryEvent', 'd', '', `<timerEventDefinition><timeDuration>=${n}</timeDuration></timerEventDefinition>`, 'attachedToRef="c"')}
        ${step('intermediateCatchEvent', 'e', '', `<conditionalEventDefinition><condition>${n}</condition></conditionalEventDefinition>`)}
        ${step('receiveTask', 'f', '', '', 'messageRef="m"')}${step('receiveTask', 'f2', '', '', 'messageRef="m"')}
        ${step('callActivity', 'g', `<z:calledElement processId="=${n}"/>`)}
        ${step('adHocSubProcess', 'h', `<z:adHoc activeElementsCollection="=${n}" outputCollection="${n}" outputElement="=${n}"/>`)}
        ${step('endEvent', 'i', `<m:continueAsNew input="=if ${n} > 1 then { ${n}: ${n} + 1, b: ${n}, c: { total: 1 } } else {}"/>`)}
        ${step('endEvent', 'j', '', '<errorEventDefinition errorRef="x"/>')}${flow('b', 'c', `${n} > 1`)}`,
        `<message id="m" name="=${n}"><extensionElements><z:subscription correlationKey="=${n}"/>
          <m:update validate="=${n} > current.${n} + input.${n} + other.total" result="=${n}"/></extensionElements></message>
        <error id="x" name="total" errorCode="=${n}"/>`,
      ),
    })));

  it('changes nothing but the name, however the XML is written', () =>
    expectRenamed((n) => ({
      'p.bpmn': `\uFEFF\r\n${diagram(
        `<!-- <task id="x"> total --><?note <a> ?>\r\n<scriptTask name='a > "b"' id="a"><extensionElements>
        <z:script x:expression="total" xmlns:x="urn:x" name=' expression="total"' resultVariable = ' ${n} '\r\n expression='="&#x1F600;&#128512;&amp;😀"&#10;+\r\n ${n}'/>
        <x:script xmlns:x="urn:x" expression="=total"/></extensionElements></scriptTask>
        <sequenceFlow id="f" sourceRef="a" targetRef="a"><conditionExpression>\r\n =${n} &lt; <!-- total --><![CDATA[${n} and "&amp;" < ${n}]]> + ${n}</conditionExpression></sequenceFlow>`,
      )}`,
    })));

  const shadowed = (outer: string, inner: string): Contents => ({
    'p.bpmn': diagram(
      script('first', '1', outer) +
        step(
          'subProcess',
          'sub',
          mappings(
            [
              [`=${outer}`, 'early'],
              [`=${outer} + 1`, inner],
              [`=${inner}`, 'late'],
            ],
            [
              [`=${inner}`, outer],
              [`=${outer}`, 'copy'],
            ],
          ),
          script('inside', inner, inner) + job('work', mappings([], [['=1', inner]])),
        ) +
        step(
          'boundaryEvent',
          'late',
          '',
          `<timerEventDefinition><timeDate>=${inner}</timeDate></timerEventDefinition>`,
          'attachedToRef="sub"',
        ) +
        script('last', outer),
    ),
    's.yaml': `deploy: [p.bpmn]
steps:
  - start: { process: p, variables: { ${outer}: 1, order: { total: 1 } } }
  - expect: { sees: { element: work, variables: { ${inner}: 2 } }, absent: [${outer}], completed: { total: 1 } }
  - complete: { element: work, where: { ${inner}: 2 }, variables: { "${inner}": total } } # total
  - set:
      variables: &shared
        ${outer}: 3
  - expect: { variables: *shared }`,
  });

  it('leaves alone a variable of the same name that an element has for its own', () =>
    expectRenamed((name) => shadowed(name, 'total')));

  it('renames only that one if asked to', () => expectRenamed((name) => shadowed('total', name), 'total@sub'));

  it('keeps a loop’s item apart from the list of the same name', () => {
    const project = (list: string, item: string): Contents => ({
      'p.bpmn': diagram(
        job('a', mappings([[`=${item}`, 'b']]), loop(`inputCollection="=${list}" inputElement="${item}"`)),
      ),
    });
    expectRenamed((name) => project(name, 'total'));
    expectRenamed((name) => project('total', name), 'total@a');
  });

  it('keeps an output element a plain name', () => {
    const project = (name: string): Contents => ({
      'p.bpmn': diagram(
        job('a', '', loop(`inputCollection="=xs" outputCollection="all" outputElement="=${name}.net"`)),
      ),
    });
    expect(renamed(project('total'), 'total@a', 'grand total')).toEqual(project('`grand total`'));
  });

  it('follows a variable into a called process only if it is passed', () => {
    const project = (outer: string, inner: string, settings: string, more = ''): Contents => ({
      'p.bpmn': diagram(
        script('a', '1', outer) + step('callActivity', 'b', `<z:calledElement processId="q" ${settings}/>${more}`),
      ),
      'q.bpmn': diagram(script('c', inner), '', 'q'),
    });
    const closed = 'propagateAllParentVariables="false" propagateAllChildVariables="false"';
    expectRenamed((name) => project(name, name, ''));
    expectRenamed((name) => project(name, 'total', closed));
    expectRenamed((name) => project('total', name, closed, mappings([['=total', name]])), 'total@b');
    expectRenamed((name) => project(name, name, closed, mappings([], [[`=${name}`, 'result']])));
  });

  it('does not reach another caller through a process that never names it', () =>
    expectRenamed((name) => {
      const caller = (id: string, variable: string): string =>
        diagram(script('a', '1', variable) + step('callActivity', 'b', '<z:calledElement processId="r"/>'), '', id);
      return { 'p.bpmn': caller('p', name), 'q.bpmn': caller('q', 'total'), 'r.bpmn': diagram(job('c'), '', 'r') };
    }));
});

describe('renaming in forms', () => {
  const fields = (n: string): JsonObject[] => [
    { type: 'number', key: n, id: 'total', label: `total {{${n}}}`, validate: { max: `=${n}` } },
    { type: 'number', key: 'order.total', conditional: { hide: `=${n} > this.${n} + order.total` } },
    { type: 'select', key: 'a', valuesKey: n },
    {
      type: 'radio',
      key: 'b',
      values: [
        { label: 'total', value: 'total' },
        { label: `{{=${n}}}`, value: 2 },
      ],
    },
    {
      type: 'text',
      text: `"total"\n\\ é {{#if ${n} > 1}}{{${n}}}{{/if}}{{#loop ${n}}}{{total}} {{this.total}} {{parent.${n}}}{{#loop xs}}{{parent.total}}{{_parent_.parent.${n}}}{{/loop}}{{/loop}}`,
    },
    { type: 'group', components: [{ type: 'number', key: `${n}.net`, readonly: true }] },
    { type: 'group', path: 'order', components: [{ type: 'number', key: 'total', description: `=${n}` }] },
    {
      type: 'dynamiclist',
      path: 'lines',
      components: [{ type: 'expression', key: 'total', expression: `=this.total + ${n} + parent.${n}` }],
    },
    { type: 'table', dataSource: `=${n}`, columns: [{ key: 'total', label: 'total' }] },
  ];

  it('reaches keys, conditions and templates, and no part of another variable', () =>
    expectRenamed((name) => ({
      'p.bpmn': diagram(task('a', 'f')),
      'f.form': form('f', ...fields(name)).replace('é', '\\u00e9'),
      'unused.form': form('unused', ...fields('total')),
    })));

  it('reaches a form that is kept in the diagram', () =>
    expectRenamed((name) => ({
      'p.bpmn': diagram(
        `<extensionElements><z:userTaskForm id="f">${form('f', ...fields(name)).replaceAll('"', '&#34;')}</z:userTaskForm></extensionElements>` +
          step('userTask', 'a', '<z:formDefinition formKey="camunda-forms:bpmn:f"/>'),
      ),
    })));

  it('keeps a field, the variable that it starts from and the mapping that reads it together', () =>
    expectRenamed((name) => ({
      'p.bpmn': diagram(script('a', '1', name) + task('b', 'f', mappings([], [[`=${name}`, 'corrected']]))),
      'f.form': form('f', { type: 'number', key: name }),
    })));

  it('goes on into another diagram of the project that shares the form', () =>
    expectRenamed((name) => ({
      'p.bpmn': diagram(task('a', 'f')),
      'q.bpmn': diagram(task('a', 'f') + script('b', name), '', 'q'),
      'r.bpmn': diagram(script('b', 'total'), '', 'r'),
      'f.form': form('f', { type: 'number', key: name }),
    })));
});

describe('renaming in decisions', () => {
  it('reaches inputs, cells and required decisions, and no name of the decision’s own', () =>
    expectRenamed((n) => ({
      'p.bpmn': diagram(decide('a', 'top')),
      'd.dmn': decisions(`
        <inputData id="in" name="${n}"><variable name="${n}"/></inputData>
        <decision id="top" name="Top">
          <informationRequirement><requiredInput href="#in"/></informationRequirement>
          <informationRequirement><requiredDecision href="#base"/></informationRequirement>
          <decisionTable><input label="total"><inputExpression><text>${n} + Base.total</text></inputExpression></input><output name="total"/>
            <rule><inputEntry><text>&gt; ${n}, "total", ? = ${n}</text></inputEntry><outputEntry><text>${n}</text></outputEntry></rule>
          </decisionTable></decision>
        <decision id="base" name="Base"><context>
          <contextEntry><variable name="f"/><functionDefinition><formalParameter name="total"/>${literal('total')}</functionDefinition></contextEntry>
          <contextEntry><variable name="g"/><for iteratorVariable="total"><in>${literal(n)}</in><return>${literal('total')}</return></for></contextEntry>
          <contextEntry><variable name="total"/>${literal(n)}</contextEntry>
          <contextEntry><variable name="twice"/>${literal('total * 2')}</contextEntry></context></decision>
        <decision id="sibling" name="Sibling"><informationRequirement><requiredInput href="#in"/></informationRequirement>${literal(n)}</decision>
        <decision id="apart" name="Apart">${literal('total')}</decision>`),
    })));

  it('reads a declared name that has symbols, and writes one', () => {
    const project = (name: string, written: string): Contents => ({
      'p.bpmn': diagram(decide('a', 'top')),
      'd.dmn': decisions(`<inputData id="in" name="${name}"/><decision id="top" name="Top">
        <informationRequirement><requiredInput href="#in"/></informationRequirement>${literal(`${written} * 2`)}</decision>`),
    });
    expect(renamed(project('Pre-tax and fees', 'Pre-tax and fees'), 'Pre-tax and fees', 'net-2')).toEqual(
      project('net-2', '`net-2`'),
    );
  });
});

describe('what a rename says', () => {
  it('names the sample data that has the variable', () => {
    const samples = {
      p: { total: 1 },
      'later:p': { total: 2 },
      q: { total: 3 },
      'form:f.form': { total: 4 },
      'form:g': { total: 5 },
    };
    const project = { 'p.bpmn': diagram(task('a', 'f')), 'f.form': form('f', { type: 'number', key: 'total' }) };
    expect(reach(project, 'total', samples).samples).toEqual(['p', 'later:p', 'form:f.form']);
  });

  it('names what it cannot reach', () => {
    const project = {
      'p.bpmn': diagram(
        task('a', 'f') +
          job('pay') +
          job('apart', mappings([['=1', 'total']])) +
          script('broken', 'total +') +
          script('other', '1 +') +
          task('b', 'elsewhere') +
          step('callActivity', 'c', '<z:calledElement processId="elsewhere"/>'),
      ),
      'f.form': form('f', { type: 'number', key: 'total' }),
      'bad.yaml': 'steps: [',
    };
    expect(caveatsOf(reach(project, 'total'))).toEqual([
      'An expression at “broken” is not valid FEEL, so it stays as it is. Mend it first.',
      '“bad.yaml” cannot be read, and stays as it is.',
      'The worker for “pay” may read or return “total”.',
      'The form, decision or process of “b” and “c” is not in this project, and may use “total”.',
      'Diagrams outside this project that use “f.form” need the same change.',
      'Programs that start this process or read its variables may use “total”.',
      'Instances that are already running keep the old name.',
    ]);
  });
});
