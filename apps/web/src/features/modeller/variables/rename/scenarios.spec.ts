import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseScenario, runScenario } from '@millrace/testing';
import { describe, expect, it } from 'vitest';
import { type Contents, knowing } from '../projects.fixture.ts';
import { planRename } from './plan.ts';
import { reachOf } from './reach.ts';

const ROOT = fileURLToPath(new URL('../../../../../../../', import.meta.url));

const pathsIn = (folder: string, pattern: RegExp): string[] =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => pattern.test(path))
    .map((path) => join(folder, path));

const read = (paths: string[]): Contents =>
  Object.fromEntries(paths.map((path) => [basename(path), readFileSync(join(ROOT, path), 'utf8')]));

async function failuresIn(project: Contents): Promise<unknown[]> {
  const load = (path: string): { name: string; content: string } => ({
    name: path,
    content: project[basename(path)] ?? '',
  });
  const failures = [];
  for (const [name, content] of Object.entries(project).filter(([each]) => each.endsWith('.yaml'))) {
    const { failure } = await runScenario(parseScenario(content), { load });
    if (failure) failures.push({ name, ...failure, trails: undefined });
  }
  return failures;
}

/** Gives each variable a name of its own, one after the other, so that two that were wrongly kept apart drift apart. */
function withAllRenamed(original: Contents, nameFor: (count: number) => string[]): [Contents, count: number] {
  let project = original;
  for (let count = 0; ; count++) {
    const knowledge = knowing(project);
    const variable = [...knowledge.analysis.variables.values()].find(
      (each) => !each.name.startsWith('renamed') && knowledge.usesOf(each).length > 0,
    );
    if (!variable) return [project, count];
    const reach = reachOf(knowledge, variable);
    const plans = nameFor(count).map((name) => planRename(reach, name));
    const plan = plans.find((each) => 'files' in each);
    if (!plan)
      throw new Error(
        `${variable.key} cannot be renamed: ${plans.map((each) => 'reason' in each && each.reason).join()}.`,
      );
    project = { ...project, ...Object.fromEntries(plan.files.map(({ after }) => [after.name, after.content])) };
  }
}

describe('a project whose variables have all been renamed', () => {
  const examples = [...new Set(pathsIn('processes', /^[^/]+\/[^/]+\.bpmn$/).map((path) => dirname(path)))];

  it.each(examples)('%s still passes its scenarios', async (folder) => {
    const original = read(pathsIn(folder, /\.(?:bpmn|dmn|form|yaml)$/));
    const [project] = withAllRenamed(original, (n) => [`renamed${n % 2 ? ' ' : '-'}${n}`, `renamed${n}`]);
    expect(await failuresIn(project)).toEqual([]);
  });

  it('fails them if the scenarios are left as they were', async () => {
    const original = read(pathsIn('processes/expense-approval', /\.(?:bpmn|dmn|form|yaml)$/));
    const [project] = withAllRenamed(original, (n) => [`renamed${n}`]);
    const scenarios = Object.entries(original).filter(([name]) => name.endsWith('.yaml'));
    expect(await failuresIn({ ...project, ...Object.fromEntries(scenarios) })).not.toEqual([]);
  });

  const suite = pathsIn('conformance', /\.yaml$/);

  it.each([...new Set(suite.map((path) => dirname(path)))])('%s still conforms', async (folder) => {
    for (const path of suite.filter((each) => dirname(each) === folder)) {
      const { deploy, steps } = parseScenario(readFileSync(join(ROOT, path)));
      const deployed = [...deploy.paths, ...steps.flatMap((step) => (step.kind === 'deploy' ? step.paths : []))];
      const [project, count] = withAllRenamed(read([path, ...deployed.map((each) => join(folder, each))]), (n) => [
        `renamed${n}`,
      ]);
      expect.soft(count === 0 ? [] : await failuresIn(project)).toEqual([]);
    }
  });
});
