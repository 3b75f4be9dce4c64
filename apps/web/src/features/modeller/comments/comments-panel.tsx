import type { ReactNode } from 'react';
import type { WorkspaceFile } from '../workspace/index.ts';

export function CommentsPanel({ file }: { file: WorkspaceFile }): ReactNode {
  return file.name;
}
