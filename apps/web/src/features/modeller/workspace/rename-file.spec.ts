import { readResources } from '@millrace/engine';
import { expect, it } from 'vitest';
import type { WorkspaceFile } from './files.ts';
import { renameFile } from './rename-file.ts';
import type { Workspace } from './workspace.ts';

it.each(['{"components": []}', '{"id": "review", "components": []}'])(
  'keeps the id of the form %s, and the scenarios that name it',
  async (content) => {
    const files: WorkspaceFile[] = [
      { id: '0', name: 'review.form', kind: 'form', content, epoch: 0 },
      { id: '1', name: 'paid.yaml', kind: 'scenario', content: 'deploy: [review.form]', epoch: 0 },
    ];
    const workspace = {
      files: { get: () => files },
      flush: async () => files,
      edit: (id: string, edited: string) => void (files[Number(id)] = { ...files[Number(id)], content: edited }),
      change: async () => void (files[0] = { ...files[0], name: 'check.form' }),
    };
    await renameFile(workspace as unknown as Workspace, files[0], 'check');
    expect(readResources([files[0]], 0)[0].forms).toMatchObject([{ id: 'review' }]);
    expect(files[1].content).toBe('deploy: [check.form]');
  },
);
