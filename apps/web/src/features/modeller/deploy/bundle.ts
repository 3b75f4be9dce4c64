import type { FlowNode } from '@millrace/bpmn';
import { readResources } from '@millrace/engine';
import { parseXml } from '@millrace/xml';
import type { WorkspaceFile } from '../workspace/files.ts';
import { fileDefining, type Definition } from '../workspace/outline.ts';

export interface Reference extends Pick<Definition, 'kind' | 'id'> {
  from: WorkspaceFile;
  elementId: string;
}

export interface Bundle {
  /** The chosen files, and then all that they use, however indirectly. */
  files: WorkspaceFile[];
  /** What they use that the project does not have. */
  outside: Reference[];
  /** What they use that two files of the project define. */
  ambiguous: (Reference & { taken: WorkspaceFile; other: WorkspaceFile })[];
}

/** What an expression chooses is known only when it runs. */
function targetOf(node: FlowNode): Pick<Definition, 'kind' | 'id'> | undefined {
  if (node.kind === 'callActivity' && typeof node.processId === 'string')
    return { kind: 'process', id: node.processId };
  if (node.kind === 'decisionTask' && typeof node.decisionId === 'string')
    return { kind: 'decision', id: node.decisionId };
  return 'form' in node && node.form ? { kind: 'form', id: node.form.id } : undefined;
}

function referencesIn(from: WorkspaceFile, now: number): Reference[] {
  const processes = from.kind === 'bpmn' ? readResources([from], now).flatMap((reading) => reading.processes) : [];
  return processes.flatMap(({ nodes }) =>
    [...nodes.values()].flatMap((node) => {
      const target = targetOf(node);
      return target ? { ...target, from, elementId: node.id } : [];
    }),
  );
}

function namespacesOf({ kind, content }: WorkspaceFile): { own?: string; imported: (string | undefined)[] } {
  try {
    const root = kind === 'dmn' ? parseXml(content) : undefined;
    return {
      own: root?.attribute('namespace'),
      imported: root?.childrenNamed('import').map((one) => one.attribute('namespace')) ?? [],
    };
  } catch {
    // The check of the bundle reports it.
    return { imported: [] };
  }
}

function importsOf(file: WorkspaceFile, project: readonly WorkspaceFile[]): WorkspaceFile[] {
  const imported = namespacesOf(file).imported.filter((namespace) => namespace !== undefined);
  return imported.flatMap((namespace) => project.filter((other) => namespacesOf(other).own === namespace));
}

export function bundleOf(chosen: readonly WorkspaceFile[], project: readonly WorkspaceFile[], now: number): Bundle {
  const files = new Set(chosen);
  const [outside, ambiguous]: [Bundle['outside'], Bundle['ambiguous']] = [[], []];
  // A Set's iteration also visits what is added during it.
  for (const file of files) {
    for (const imported of importsOf(file, project)) files.add(imported);
    for (const reference of referencesIn(file, now)) {
      const { kind, id } = reference;
      const taken = fileDefining([...files, ...project], kind, id);
      const other = fileDefining(
        project.filter((one) => one !== taken),
        kind,
        id,
      );
      if (taken) files.add(taken);
      else outside.push(reference);
      if (taken && other) ambiguous.push({ ...reference, taken, other });
    }
  }
  return { files: [...files], outside, ambiguous };
}
