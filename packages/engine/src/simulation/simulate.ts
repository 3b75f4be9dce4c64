import assert from 'node:assert/strict';
import { MemoryHost } from '@millrace/testing';
import type { EngineLimits } from '../index.ts';
import { decisionFile } from '../spec-support/diagram.ts';
import { Dice } from './dice.ts';
import { Driver, HEALTHY } from './driver.ts';
import { Migrations } from './migrations.ts';
import { RandomProcess } from './random-process.ts';
import { Referee } from './referee.ts';

const MAX_HELP = 5000;

const limitsOf = (dice: Dice): Partial<EngineLimits> => ({
  ...(dice.oneIn(2) && { stepsPerCommand: 1 + dice.below(3) }),
  ...(dice.oneIn(4) && { activeIterations: 1 + dice.below(3) }),
  ...(dice.oneIn(20) && { historyEvents: 20 + dice.below(100) }),
  ...(dice.oneIn(20) && { activeElements: 2 }),
});

function play(dice: Dice, diagram: string, migrations?: Migrations): Set<string> {
  const referee = new Referee();
  let isBusy = dice.oneIn(2);
  // A busy server takes commands from outside while its own follow-ups are still on their way.
  const pickLane = (count: number): number | undefined => (isBusy && dice.oneIn(4) ? undefined : dice.below(count));
  const host = new MemoryHost({ decide: referee.decide, limits: limitsOf(dice), pickLane });
  const { problems } = host.deploy([
    { name: 'random.bpmn', content: diagram },
    { name: 'rate.dmn', content: decisionFile('rate', 'assert(1, ok)') },
  ]);
  assert.deepEqual(
    problems.filter(({ severity }) => severity === 'error'),
    [],
  );

  migrations?.deploy(host);

  const driver = new Driver(host, dice);
  for (let count = dice.oneIn(5) ? 2 : 1; count > 0; count--) {
    host.start('main', { ...HEALTHY, go: false, way: dice.below(3), ...driver.variables() }, { version: 1 });
  }
  for (let commands = dice.below(80); commands > 0 && driver.running.length > 0; commands--) {
    if (migrations && dice.oneIn(4)) migrations.move(host, dice.pick(driver.running));
    else driver.meddle();
    if (!isBusy) referee.checkQuiet(host);
  }

  isBusy = false;
  host.advance('PT0S');
  for (let commands = 0; driver.running.length > 0; commands++) {
    referee.checkQuiet(host);
    if (commands < MAX_HELP && driver.help()) continue;
    assert.fail(
      `The run does not end: ${JSON.stringify(driver.running.map(({ state }) => [state.activations, state.waits]))}`,
    );
  }
  assert.deepEqual(
    host.waits('job', 'task', 'timer', 'subscription', 'condition', 'child', 'question', 'incident'),
    [],
  );
  referee.checkHistories(host);
  return referee.seen;
}

/** Draws a random process, and drives it to its end. Gives the kinds of event and of completed element that came up. */
export function simulate(seed: number, { hasApprovals = false, migrates = false } = {}): Set<string> {
  const dice = new Dice(seed * 1_000_003);
  const diagram = new RandomProcess(dice, hasApprovals).file();
  try {
    return play(dice, diagram, migrates ? new Migrations(dice, diagram) : undefined);
  } catch (cause) {
    const replay = `FIRST_SEED=${seed} SEEDS=1 npx vitest run simulation`;
    throw new Error(`Seed ${seed} failed. Replay it with: ${replay}`, { cause });
  }
}
