import type { Analysis, Variable } from '../analysis/analysis.ts';
import { groupBy } from '../analysis/group-by.ts';
import { type Knowledge, laterKey } from '../analysis/knowledge.ts';
import type { Mention, ProjectFile } from '../analysis/mention.ts';
import { Scope } from '../analysis/scope.ts';
import type { Step } from '../analysis/steps.ts';
import type { Use } from '../analysis/use.ts';
import { readScenario, type Scenario } from './scenario-mentions.ts';

/** A place that has the name. */
export interface Spot {
  mention: Mention;
  /** Absent in a scenario. */
  use?: Use;
  /** Only in a filter, where the name may be a key of the items instead. */
  doubt?: 'likelyVariable' | 'likelyKey';
}

/** All that must change together for a variable to have another name. */
export interface Reach {
  knowledge: Knowledge;
  variable: Variable;
  /** Of the variable, and of those that are tied to it by a call, or by a form, decision or message that they share. */
  keys: Set<string>;
  processIds: Set<string>;
  spots: Spot[];
  /** The keys of the sample data that has it. */
  samples: string[];
  scenarios: Scenario[];
  unreadableFiles: ProjectFile[];
}

/** A called process that never names the variable does not tie its callers to each other. */
function isNamedWithin(analysis: Analysis, key: string, name: string): boolean {
  const keys = new Set([key]);
  for (const each of keys) for (const called of analysis.inCalled(each, name)) keys.add(called);
  return [...keys].some((each) => analysis.variables.has(each));
}

function follow(
  knowledge: Knowledge,
  { key, name }: Variable,
  all: Scenario[],
): Pick<Reach, 'keys' | 'spots' | 'scenarios'> {
  const { analysis } = knowledge;
  const usesOf = groupBy(
    analysis.uses.filter(({ mention }) => mention.name === name),
    ({ mention }) => mention,
  );
  const [keys, spots, scenarios] = [new Set([key]), new Map<Mention, Spot>(), new Set<Scenario>()];
  const tie = (scopes: Scope[]): void => scopes.forEach((scope) => keys.add(scope.keyOf(name)));
  const take = (use: Use): void => {
    const [{ mention, step }, verdict] = [use, knowledge.verdictOn(use)];
    if (verdict === 'key') return;
    const doubt = verdict === 'variable' ? undefined : verdict;
    if (!spots.has(mention) || (spots.get(mention)?.use?.isTie && !use.isTie))
      spots.set(mention, { mention, use, doubt });
    if (verdict !== 'likelyKey') tie(usesOf.get(mention)?.map(({ scope }) => scope) ?? []);
    for (const scenario of all) if (scenario.deploys.some(({ id }) => id === step.fileId)) scenarios.add(scenario);
  };
  // Each round goes through the keys that the one before has found.
  for (let done = 0; done < keys.size;) {
    for (const each of [...keys].slice(done)) {
      const callers = isNamedWithin(analysis, each, name) ? analysis.inCallers(each, name) : [];
      for (const other of [...analysis.inCalled(each, name), ...callers]) keys.add(other);
      for (const use of analysis.variables.get(each)?.uses ?? []) take(use);
      done++;
    }
    for (const { mention, scopes } of [...scenarios].flatMap(({ mentions }) => mentions)) {
      if (mention.name !== name || !scopes.some((scope) => keys.has(scope.keyOf(name)))) continue;
      spots.set(mention, { mention });
      tie(scopes);
    }
  }
  return { keys, spots: [...spots.values()], scenarios: [...scenarios] };
}

/** The sample data that may hold a variable: that of its processes, and of the forms and decisions that name it. */
export function sampleKeysOf({ keys, processIds, variable, spots, knowledge }: Omit<Reach, 'samples'>): string[] {
  const { name } = variable;
  const ofProcesses = [...processIds].flatMap((id) => {
    const root = new Scope(id).keyOf(name);
    if (keys.has(root)) return [id, laterKey(id)];
    return knowledge.analysis.variables.has(root) ? [] : [laterKey(id)];
  });
  const ofFiles = spots.flatMap(({ mention: { setting } }) => setting.sampleKey ?? []);
  return [...new Set([...ofProcesses, ...ofFiles])];
}

export function reachOf(knowledge: Knowledge, variable: Variable): Reach {
  const { analysis, samples } = knowledge;
  const { name } = variable;
  const files = analysis.files.filter(({ kind }) => kind === 'scenario');
  const scenarios = files.map((file) => readScenario(analysis, file));
  const unreadableFiles = [...analysis.unreadableFiles, ...files.filter((_, index) => !scenarios[index])];
  const found = follow(
    knowledge,
    variable,
    scenarios.filter((scenario) => scenario !== undefined),
  );
  const sees = ({ scopes }: Step): boolean =>
    [scopes.around, scopes.leaving].some((scope) => found.keys.has(scope.keyOf(name)));
  const processIds = new Set(analysis.steps.filter(sees).map(({ processId }) => processId));
  const reach = { ...found, knowledge, variable, processIds, unreadableFiles };
  return { ...reach, samples: sampleKeysOf(reach).filter((key) => Object.hasOwn(samples.get(key) ?? {}, name)) };
}
