import { rewritePaths } from '../scenarios/paths.ts';
import { EXTENSIONS, fileAtPath, safeStem, type WorkspaceFile } from './files.ts';
import type { Workspace } from './workspace.ts';

/** Scenarios name files, so they follow. */
export async function renameFile(workspace: Workspace, file: WorkspaceFile, stem: string): Promise<void> {
  const extension = EXTENSIONS[file.kind];
  const name = safeStem(stem.endsWith(extension) ? stem.slice(0, -extension.length) : stem) + extension;
  await workspace.change((api, id) => api('renameProjectFile', { id, body: { id: file.id, name } }));
  for (const { id, kind, content } of workspace.files.get()) {
    if (kind === 'scenario')
      workspace.edit(
        id,
        rewritePaths(content, (path) => (fileAtPath([file], path) ? name : path)),
      );
  }
}
