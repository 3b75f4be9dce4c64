import { expect, it } from 'vitest';
import { anyObject, anyText, forSeeds, readOrRefuse, spoil, type Dice } from '../../../../e2e/support/properties.ts';
import { parseScenario } from './parse-scenario.ts';
import { ScenarioError, type Action } from './scenario.ts';
import { writeScenario, type ScenarioDraft } from './write-scenario.ts';

const YAML = [
  '&a ',
  '*a',
  '<<: ',
  '!!set ',
  '!x ',
  '? ',
  '- ',
  '|\n',
  '>-\n',
  '\n---\n',
  '\n%YAML 1.1\n',
  '.nan',
  '0x1F',
];

function anyStep(dice: Dice): Action {
  const maybe = <Value>(make: () => Value) => (dice.oneIn(2) ? make() : undefined);
  const name = () => (dice.oneIn(2) && anyText(dice)) || dice.pick(['pack', 'two words', '007', 'No', 'a.b-c']);
  const names = () => dice.several(1, 3, name);
  const variables = () => anyObject(dice);
  const counts = () => Object.fromEntries(names().map((one) => [one, dice.below(3)]));
  const nth = () => maybe(() => 1 + dice.below(3));
  const duration = () => dice.pick(['PT0S', 'P1D', '5m', '1.5 h', 'P1Y2M']);
  const target = () => ({ process: maybe(name), nth: nth() });
  const choice = () => ({ element: name(), where: maybe(variables), nth: nth() });
  const incident = () => ({ element: name(), nth: nth(), variables: variables(), effect: maybe(() => 'absent') });
  const steps = {
    start: () => ({ process: name(), variables: variables(), by: maybe(name) }),
    complete: () => ({
      ...choice(),
      variables: variables(),
      person: maybe(() => ({ by: name(), groups: maybe(names) })),
      refused: maybe(name),
    }),
    fail: () => ({ ...choice(), message: anyText(dice), retryable: maybe(() => dice.oneIn(2)) }),
    throw: () => ({ ...choice(), code: name(), variables: variables() }),
    publish: () => ({ message: name(), key: anyText(dice), ttl: duration(), id: maybe(name), variables: variables() }),
    broadcast: () => ({ signal: name(), variables: variables() }),
    advance: () => ({ duration: duration() }),
    set: () => ({ ...target(), variables: variables() }),
    resolve: () => ({
      ...incident(),
      ...dice.pick([{ action: 'retry' }, { action: 'complete' }, { action: 'throw', code: name() }]),
    }),
    activate: () => ({ element: name(), ...target() }),
    cancel: target,
    terminate: target,
    deploy: () => ({ paths: names() }),
    expect: () => ({
      ...target(),
      expectation: {
        status: dice.pick(['running', 'timedOut']),
        ...Object.fromEntries(['active', 'order', 'absent', 'incidents'].map((check) => [check, maybe(names)])),
        ...Object.fromEntries(['completed', 'terminated', 'instances'].map((check) => [check, maybe(counts)])),
        variables: maybe(variables),
        sees: maybe(() => ({ element: name(), where: maybe(variables), variables: variables() })),
      },
    }),
  } satisfies Record<Action['kind'], () => object>;
  const [kind, make] = dice.pick<[string, () => object]>(Object.entries(steps));
  return { kind, ...make() } as Action;
}

const anyDraft = (dice: Dice): ScenarioDraft => ({
  name: anyText(dice) || 'a name',
  clock: new Date(Date.UTC(2030, 0) + dice.below(2) * dice.below(2 ** 31)).toISOString(),
  deploy: [anyText(dice) || 'order.bpmn'],
  steps: dice.several(1, 3, () => anyStep(dice)),
});

function draftIn(content: string | Uint8Array): ScenarioDraft {
  const { name, clock, deploy, steps } = parseScenario(content);
  return {
    name,
    clock: new Date(clock).toISOString(),
    deploy: deploy.paths,
    steps: steps.map(({ line: _line, ...step }) => step),
  };
}

it('reads what it wrote, with any line ends and in any encoding', () =>
  forSeeds(100, (dice) => {
    const draft = anyDraft(dice);
    const text = dice.pick(['', '\ufeff']) + writeScenario(draft).replaceAll('\n', dice.pick(['\n', '\r\n', '\r']));
    expect(draftIn(Buffer.from(text, dice.pick(['utf8', 'utf16le'] as const))), text).toEqual(draft);
  }));

it('refuses a spoilt scenario at one of its lines, or else reads one that it can write again', () =>
  forSeeds(200, (dice) => {
    const text = spoil(dice, writeScenario(anyDraft(dice)), YAML);
    const draft = readOrRefuse(text, ScenarioError, () => draftIn(text));

    if (draft instanceof ScenarioError)
      return expect(draft.line ?? 1, text).toBeLessThanOrEqual(text.split(/\r|\n/).length);
    const named = { ...draft, name: draft.name ?? 'unnamed' };
    expect(draftIn(writeScenario(named)), text).toEqual(named);
  }));
