import type { Session } from '@millrace/api';
import { draftKey, storedKeys } from './draft-storage.ts';

const PATIENCE_MS = 5000;

interface Work {
  save(): Promise<unknown>;
  isSaved(): boolean;
}

const works = new Set<Work>();

/** For a draft of something that saves itself, so that its owner takes it to be on the server. */
export const unsavedKey = (session: Session, name: string): string => draftKey(session, `unsaved:${name}`);

export const saveBeforeSignOut = (work: Work): void => void works.add(work);

/** Tells whether all is saved then, also what another tab or an earlier page has left in this browser. */
export async function saveWork(session: Session): Promise<boolean> {
  await Promise.race([
    Promise.allSettled([...works].map((work) => work.save())),
    new Promise((resolve) => setTimeout(resolve, PATIENCE_MS)),
  ]);
  return [...works].every((work) => work.isSaved()) && storedKeys(unsavedKey(session, '')).length === 0;
}
