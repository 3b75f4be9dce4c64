import type { Session } from '@millrace/api';

const prefixOf = ({ namespace, username }: Session): string => `millrace:${namespace}:${username}:draft:`;

export const draftKey = (session: Session, name: string): string => prefixOf(session) + name;

export function readDraft<Value>(key: string): Value | undefined {
  try {
    return (JSON.parse(localStorage.getItem(key) ?? 'null') as Value | null) ?? undefined;
  } catch {
    return undefined;
  }
}

export function writeDraft(key: string, value: unknown): void {
  try {
    if (value === undefined || value === '') localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The storage is full or switched off. The value still lasts as long as the page.
  }
}

export function storedKeys(prefix: string): string[] {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    // The storage is switched off, so it has none.
    return [];
  }
}

export function forgetDrafts(session: Session): void {
  for (const key of storedKeys(prefixOf(session))) localStorage.removeItem(key);
}
