import type { BodyOf, DeployedFile } from '@millrace/api';
import { defineApi } from '../../../shared/api/client.ts';
import { EXTENSIONS, freeName, safeStem, stemOf, baseNameOf, type NamedContent } from '../workspace/files.ts';
import { outlineOf } from '../workspace/outline.ts';

export type Wanted = BodyOf<'readDeployedFiles'>['definitions'][number];

/** The server refuses a longer one, so none is deployed. */
const MAX_ID_LENGTH = 255;

const api = defineApi({ readDeployedFiles: 'POST /definitions:read' });

export const definitionsIn = (files: readonly NamedContent[]): Wanted[] =>
  files.flatMap((file) => outlineOf(file).definitions.map(({ kind, id }) => ({ kind, id })));

export async function readDeployed(wanted: Wanted[]): Promise<DeployedFile[]> {
  const definitions = wanted.filter(({ id }) => id !== '' && id.length <= MAX_ID_LENGTH);
  return (await api('readDeployedFiles', { body: { definitions } })).files;
}

export const sharesDefinition = ({ definitions }: DeployedFile, file: NamedContent): boolean =>
  definitionsIn([file]).some((own) => definitions.some(({ kind, id }) => kind === own.kind && id === own.id));

/** Deployed files under the names of the files that define the same things, whatever they were called then. */
export function namedLike(deployed: readonly DeployedFile[], files: readonly NamedContent[]): NamedContent[] {
  const named: NamedContent[] = [];
  // Newest first: an older file may still hold a definition that the newer one had lost.
  for (const one of deployed.toReversed()) {
    const taken = named.map(({ name }) => name);
    const twin = files.find((file) => !taken.includes(file.name) && sharesDefinition(one, file));
    const kind = ({ process: 'bpmn', decision: 'dmn', form: 'form' } as const)[one.definitions[0]?.kind ?? 'process'];
    const own = safeStem(stemOf(baseNameOf(one.name))) + EXTENSIONS[kind];
    named.push({
      name: twin?.name ?? freeName(own, [...taken, ...files.map(({ name }) => name)]),
      content: one.content,
    });
  }
  return named;
}
