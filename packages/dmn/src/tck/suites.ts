import type { Json, JsonObject } from '@millrace/feel';
import { decodeText, parseXml, type XmlElement } from '@millrace/xml';
import { EVALUABLE } from '../model/shared-ids.ts';
import { meetsExpectation, readTckCases, type TckCase } from './test-cases.ts';

/** One file of test cases, with what must be deployed for it. */
export interface TckSuite {
  /** The path of the file of test cases. */
  name: string;
  /** The model, then the other models in its folder, which are those that it imports. */
  resources: { name: string; content: string }[];
  cases: (TckCase & { targetId: string })[];
}

export type TckOutcome = { ok: true; result: Json } | { ok: false; message: string };

export interface TckFailure {
  id: string;
  expected: Json;
  outcome: TckOutcome;
}

const folderOf = (path: string): string => path.replace(/[^/\\]*$/, '');

/** `paths` lists all the files of the kit. Those that the kit itself sets aside as non-compliant are left out. */
export function readTckSuites(paths: readonly string[], read: (path: string) => Uint8Array): TckSuite[] {
  const caseFiles = paths.filter((path) => /-test-\d+\.xml$/.test(path) && !path.startsWith('non-compliant'));
  return caseFiles.toSorted().map((name) => {
    const folder = folderOf(name);
    const { modelName, cases } = readTckCases(parseXml(decodeText(read(name))));
    const model = { name: modelName, content: decodeText(read(folder + modelName)) };
    const others = paths
      .filter((path) => path.endsWith('.dmn') && folderOf(path) === folder && path !== folder + modelName)
      .map((path) => ({ name: path.slice(folder.length), content: decodeText(read(path)) }));
    const ids = idsByName(parseXml(model.content));
    return {
      name,
      resources: [model, ...others],
      cases: cases.map((each) => ({ ...each, targetId: ids.get(each.target) ?? each.target })),
    };
  });
}

function idsByName(root: XmlElement): Map<string | undefined, string | undefined> {
  const elements = root.children.filter(({ name }) => EVALUABLE.has(name));
  return new Map(elements.map((element) => [element.attribute('name'), element.attribute('id')]));
}

/** The cases that fail. An evaluation that fails meets only a case that expects an error. */
export async function runTckSuite(
  { cases }: TckSuite,
  evaluate: (id: string, variables: JsonObject) => TckOutcome | Promise<TckOutcome>,
): Promise<TckFailure[]> {
  const failures: TckFailure[] = [];
  for (const each of cases) {
    const outcome = await evaluate(each.targetId, each.variables);
    const passed = outcome.ok ? meetsExpectation(each, outcome.result) : each.expectsError;
    if (!passed) failures.push({ id: each.id, expected: each.expected, outcome });
  }
  return failures;
}
