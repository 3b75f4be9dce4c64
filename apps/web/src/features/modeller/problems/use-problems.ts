import type { Problem } from '@millrace/xml';
import { useSyncExternalStore } from 'react';
import { useStore } from '../../../shared/store.ts';
import { useWorkspace, type Workspace } from '../workspace/index.ts';
import { checkFiles } from './check-files.ts';
import { Checker, type Findings } from './checker.ts';

const checkers = new WeakMap<Workspace, Checker>();
const NONE: Problem[] = [];

function checkerOf(workspace: Workspace): Checker {
  const checker = checkers.get(workspace) ?? new Checker(workspace.files, checkFiles);
  checkers.set(workspace, checker);
  return checker;
}

/** What deploying the whole project would report. */
export function useProblems(): Findings & { retry: () => void } {
  const { findings, retry } = checkerOf(useWorkspace());
  return { ...useStore(findings), retry };
}

/** One file's. The component renders again only when they change. */
export function useFileProblems(fileId: string): Problem[] {
  const { findings } = checkerOf(useWorkspace());
  return useSyncExternalStore(findings.subscribe, () => findings.get().byFile.get(fileId) ?? NONE);
}
