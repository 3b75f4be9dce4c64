import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { parseScenario } from '@millrace/testing';
import { findScenarioFiles } from '@millrace/testing/node';
import { expect, it } from 'vitest';
import { checkScenarios } from '../../scenarios/check.ts';
import { baseNameOf } from '../../workspace/files.ts';
import { runOf } from '../../scenarios/replay.ts';
import { filesOf } from '../trial.fixture.ts';
import { Player } from './player.ts';
import { recordScenario } from './record.ts';

const ROOT = join(import.meta.dirname, '../../../../../../..');

const scenarios = (await findScenarioFiles([join(ROOT, 'conformance'), join(ROOT, 'processes')]))
  .map((path) => ({ path: relative(ROOT, path), text: readFileSync(path, 'utf8') }))
  .filter(({ text }) => parseScenario(text).steps.length > 0);

it.for(scenarios)('replays $path, and saves it as a scenario that passes', async ({ path, text }) => {
  const scenario = parseScenario(text);
  const contents = scenario.deploy.paths.map((file) => [
    baseNameOf(file),
    readFileSync(join(ROOT, dirname(path), file), 'utf8'),
  ]);
  const files = filesOf({ ...Object.fromEntries(contents), 'given.yaml': text });
  const [{ diagram = '' } = {}] = (await checkScenarios(files, ['given.yaml'])).checks;
  const { clock, moves } = runOf(scenario, 0);
  const player = new Player();

  for (let count = 0; count <= moves.length; count++) {
    // It must also get from the worker to the page.
    const snapshot = structuredClone(await player.play({ files, diagram, clock, moves: moves.slice(0, count) }));
    expect(snapshot).toMatchObject({ faults: [], misfit: undefined, played: count });
  }
  const saved = await recordScenario({ files, diagram, clock, moves }, 'again');

  const { checks } = await checkScenarios([...files, ...filesOf({ 'saved.yaml': saved })], ['saved.yaml']);
  expect(checks.map(({ failure, warnings }) => failure ?? warnings)).toEqual([[]]);
});
