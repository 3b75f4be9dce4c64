import { isObject } from '@millrace/forms';
import { decodeText } from '@millrace/xml';
import { rewritePaths } from '../scenarios/paths.ts';
import { EXTENSIONS, fileAtPath, safeStem, stemOf, type WorkspaceFile } from './files.ts';
import type { Workspace } from './workspace.ts';

/** A form without an id is known by its file's name, so it must be given that id before it loses the name. */
function withOwnId({ name, content }: WorkspaceFile): string {
  try {
    const form: unknown = JSON.parse(decodeText(content));
    return isObject(form) && !('id' in form) ? `${JSON.stringify({ id: stemOf(name), ...form }, null, 2)}\n` : content;
  } catch {
    // What cannot be read has no id to lose.
    return content;
  }
}

/** Scenarios name files, so they follow. */
export async function renameFile(workspace: Workspace, file: WorkspaceFile, stem: string): Promise<void> {
  const extension = EXTENSIONS[file.kind];
  const name = safeStem(stem.endsWith(extension) ? stem.slice(0, -extension.length) : stem) + extension;
  const typed = (await workspace.flush()).find(({ id }) => id === file.id);
  if (typed?.kind === 'form') workspace.edit(typed.id, withOwnId(typed));
  await workspace.change((api, id) => api('renameProjectFile', { id, body: { id: file.id, name } }));
  for (const { id, kind, content } of workspace.files.get()) {
    if (kind === 'scenario')
      workspace.edit(
        id,
        rewritePaths(content, (path) => (fileAtPath([file], path) ? name : path)),
      );
  }
}
