import type { BodyOf, DeployedFile } from '@millrace/api';
import { definitionsOf, readResources } from '@millrace/engine';
import type { Problem } from '@millrace/xml';
import type { NamedContent, WorkspaceFile } from '../workspace/files.ts';
import { bundleOf, type Bundle } from './bundle.ts';
import { definitionsIn, namedLike, sharesDefinition, type Wanted } from './deployed.ts';
import { t } from './messages.ts';

export type FileProblem = Problem & { file: WorkspaceFile };

export type Standing = { state: 'isNew' } | { state: 'changed' | 'unchanged'; version: number };

/** What a deployment would do. It holds the very contents that are sent. */
export interface Preview {
  files: WorkspaceFile[];
  standings: Standing[];
  deployed: NamedContent[];
  replaces: BodyOf<'deployProject'>['replaces'];
  problems: FileProblem[];
}

function standingOf(file: WorkspaceFile, deployed: DeployedFile[]): Standing {
  const earlier = deployed.filter((one) => sharesDefinition(one, file));
  if (earlier.length === 0) return { state: 'isNew' };
  const version = Math.max(...earlier.flatMap(({ definitions }) => definitions.map((one) => one.version)));
  return { state: earlier.every(({ content }) => content === file.content) ? 'unchanged' : 'changed', version };
}

function doubtsAbout({ outside, ambiguous }: Bundle, deployed: DeployedFile[]): FileProblem[] {
  const known = deployed.flatMap(({ definitions }) => definitions);
  const missing = outside.filter((wanted) => !known.some(({ kind, id }) => kind === wanted.kind && id === wanted.id));
  const warning = ({ from, elementId }: Bundle['outside'][number], code: string, message: string): FileProblem => ({
    severity: 'warning',
    code,
    message,
    elementId,
    file: from,
  });
  return [
    ...missing.map((one) => warning(one, 'TARGET_NOT_FOUND', t('missing', { kind: one.kind, id: one.id }))),
    ...ambiguous.map((one) =>
      warning(one, 'TARGET_AMBIGUOUS', t('ambiguous', { id: one.id, name: one.taken.name, other: one.other.name })),
    ),
  ];
}

export async function previewOf(
  chosen: readonly WorkspaceFile[],
  project: readonly WorkspaceFile[],
  read: (wanted: Wanted[]) => Promise<DeployedFile[]>,
  now = Date.now(),
): Promise<Preview> {
  const bundle = bundleOf(chosen, project, now);
  const { files, outside } = bundle;
  const readings = readResources(files, now);
  const [deployed, elsewhere] = await Promise.all([
    read([...definitionsIn(files), ...readings.flatMap(definitionsOf)]),
    outside.length > 0 ? read(outside.map(({ kind, id }) => ({ kind, id }))) : [],
  ]);
  const found = files.flatMap(
    (file, index) => readings[index]?.problems.map((problem) => ({ ...problem, file })) ?? [],
  );
  const doubts = doubtsAbout(bundle, elsewhere).filter(
    ({ elementId, file }) =>
      !found.some((one) => one.code === 'TARGET_NOT_IN_DEPLOYMENT' && one.elementId === elementId && one.file === file),
  );
  return {
    files,
    standings: files.map((file) => standingOf(file, deployed)),
    deployed: namedLike(deployed, files),
    replaces: deployed.flatMap(({ definitions }) => definitions),
    problems: [...found, ...doubts],
  };
}
