import type { ReactNode } from 'react';
import { useWorkspace, type WorkspaceFile } from '../workspace/index.ts';

export function DiagramEditor({ file }: { file: WorkspaceFile }): ReactNode {
  const { edit } = useWorkspace();
  return (
    <textarea
      aria-label={file.name}
      style={{ flex: 1 }}
      value={file.content}
      onChange={(event) => edit(file.id, event.target.value)}
    />
  );
}
