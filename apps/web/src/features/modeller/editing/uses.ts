import { parseXml } from '@millrace/xml';
import { outlineOf } from '../workspace/outline.ts';
import type { WorkspaceFile } from '../workspace/files.ts';

/** A step of a diagram that names a form or a decision. */
export interface Use {
  kind: 'form' | 'decision';
  definitionId: string;
  file: WorkspaceFile;
  elementId: string;
  name: string;
  processId: string | undefined;
}

const known = new WeakMap<WorkspaceFile, Use[]>();

function usesIn(file: WorkspaceFile): Use[] {
  // A diagram that cannot be read defines nothing.
  if (outlineOf(file).definitions.length === 0) return [];
  return parseXml(file.content)
    .childrenNamed('process')
    .flatMap((process) =>
      [...process.descendants()].flatMap((link): Use[] => {
        const kind = link.name === 'formDefinition' ? 'form' : link.name === 'calledDecision' ? 'decision' : undefined;
        const step = link.parent?.parent;
        const [definitionId, elementId] = [link.attribute(`${kind}Id`)?.trim(), step?.attribute('id')];
        if (!kind || !definitionId || !elementId) return [];
        const name = step?.attribute('name') || elementId;
        return [{ kind, definitionId, file, elementId, name, processId: process.attribute('id') }];
      }),
    );
}

/** The steps that use anything that `file` defines. */
export function usesOf(file: WorkspaceFile, files: readonly WorkspaceFile[]): Use[] {
  const { definitions } = outlineOf(file);
  return files
    .filter(({ kind }) => kind === 'bpmn')
    .flatMap((diagram) => {
      if (!known.has(diagram)) known.set(diagram, usesIn(diagram));
      return known.get(diagram) ?? [];
    })
    .filter((use) => definitions.some(({ kind, id }) => kind === use.kind && id === use.definitionId));
}
