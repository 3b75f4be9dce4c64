// How fast is the token game by itself, beside another that runs in Node?
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundle } from '../../../scripts/build/bundle.mjs';
import { ROOT } from '../../../scripts/workspaces.mjs';
import { installPeers } from '../peers/install.mjs';
import { measure, median } from '../support/load.mjs';
import { figure, hundredths, progress, table } from '../support/report.mjs';
import { inputOf } from '../three-jobs/workload.mjs';

const TASKS = 100;
const GOAL = 100;

function chainOf(length) {
  const tasks = Array.from({ length }, (_, index) => `task${index}`);
  const ids = ['start', ...tasks, 'end'];
  const flows = ids
    .slice(1)
    .map((id, index) => `<sequenceFlow id="flow${index}" sourceRef="${ids[index]}" targetRef="${id}"/>`);
  return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" id="definitions" targetNamespace="urn:millrace:bench">
    <process id="chain" isExecutable="true">
      <startEvent id="start"/>${tasks.map((id) => `<task id="${id}"/>`).join('')}<endEvent id="end"/>${flows.join('')}
    </process>
  </definitions>`;
}

async function buildCore() {
  const folder = join(ROOT, '.cache', 'bench-core');
  await mkdir(folder, { recursive: true });
  for (const [name, code] of await bundle(ROOT, { core: 'e2e/bench/core/entry.mjs' }))
    await writeFile(join(folder, name), code);
  return pathToFileURL(join(folder, 'core.js')).href;
}

async function contender(name, module, { warmUpSeconds }) {
  const start = await (await import(module)).prepare(chainOf(TASKS));
  const taken = await start(inputOf(0), true);
  if (taken !== TASKS) throw new Error(`${name} took ${taken} of ${TASKS} tasks.`);
  const measureFor = (seconds) => measure({ run: (ref) => start(inputOf(ref)), concurrency: 1, seconds, pids: {} });
  progress(`${name}: warming up`);
  await measureFor(warmUpSeconds);
  return { name, measureFor, rounds: [] };
}

export async function core({ settings }) {
  await installPeers();
  const rows = [
    await contender('Millrace', await buildCore(), settings),
    await contender('bpmn-engine', '../peers/bpmn-engine.mjs', settings),
  ];
  for (let round = 0; round < settings.runs; round++)
    for (const { measureFor, rounds } of rows) rounds.push(await measureFor(settings.seconds));
  const middle = ({ rounds }, field) => median(rounds.map((round) => round[field]));
  const ratio = middle(rows[0], 'perSecond') / middle(rows[1], 'perSecond');
  return {
    text: table([
      [`a chain of ${TASKS} tasks`, 'instances/s', 'other cores'],
      ...rows.map((row) => [row.name, figure(middle(row, 'perSecond')), hundredths(middle(row, 'otherCores'))]),
    ]),
    goals: [{ goal: `${GOAL} times bpmn-engine`, found: `${figure(ratio)} times`, isMet: ratio >= GOAL }],
  };
}
