import type { ProjectFile } from '@millrace/api';
import { kindOf, type WorkspaceFile } from './files.ts';

export type SavedFile = Required<ProjectFile>;

/** What the browser keeps of a file until it is saved. */
export interface FileDraft {
  name: string;
  content: string;
  base: number;
  sent: string[];
}

/** No revision: what is based on it conflicts with whatever is saved. */
const OUTDATED = -1;
const MAX_SENT = 50;

/** Two rounds of FNV-1a. `crypto.subtle` is missing from pages that are served by plain HTTP. */
function fingerprint(text: string): string {
  let [one, other] = [0x81_1c_9d_c5, 0x9e_37_79_b9];
  for (let index = 0; index < text.length; index++) {
    one = Math.imul(one ^ text.charCodeAt(index), 0x01_00_01_93);
    other = Math.imul(other ^ text.charCodeAt(index), 0x5b_d1_e9_95) ^ (other >>> 15);
  }
  return `${text.length}:${one}:${other}`;
}

/** One file: what is typed, what is saved, and how the two stand to each other. */
export class WorkingCopy {
  file: WorkspaceFile;
  /** The latest that is known of the server's. Nothing if it is deleted there. */
  saved: SavedFile | undefined;
  isUnsaved = false;
  /** The revision that the typed content came from. */
  private base: number;
  /** Saves without an answer. If one of them turns up on the server, it is no one else's change. */
  private sent: string[] = [];

  private constructor(id: string, { name, content, base }: Omit<FileDraft, 'sent'>) {
    this.file = { id, name, kind: kindOf(name), content, epoch: 0 };
    this.base = base;
  }

  static of(saved: SavedFile): WorkingCopy {
    const copy = new WorkingCopy(saved.id, { ...saved, base: saved.revision });
    copy.saved = saved;
    return copy;
  }

  static fromDraft(id: string, draft: FileDraft): WorkingCopy {
    const copy = new WorkingCopy(id, draft);
    copy.resume(draft);
    return copy;
  }

  get isInConflict(): boolean {
    return this.isUnsaved && this.base !== this.saved?.revision;
  }

  get draft(): FileDraft | undefined {
    const { name, content } = this.file;
    return this.isUnsaved ? { name, content, base: this.base, sent: this.sent } : undefined;
  }

  resume({ content, base, sent }: FileDraft): void {
    this.file = { ...this.file, content, epoch: this.file.epoch + 1 };
    [this.base, this.sent, this.isUnsaved] = [base, sent, true];
  }

  edit(content: string, epoch: number): void {
    // The editor had not yet shown the other person's change, so this edit would undo it.
    if (epoch < this.file.epoch) this.base = OUTDATED;
    this.file = { ...this.file, content };
    this.isUnsaved = true;
  }

  /** What to send. */
  beginSave(): { id: string; revision: number; content: string } {
    const { id, content } = this.file;
    this.sent = [...new Set([...this.sent, fingerprint(content)])].slice(-MAX_SENT);
    return { id, revision: this.saved?.revision ?? 0, content };
  }

  /** Learns what the server has, from a reading or from the answer to a save. */
  receive(saved: SavedFile | undefined): void {
    this.saved = saved;
    if (!saved) return;
    if (saved.name !== this.file.name) this.file = { ...this.file, name: saved.name };
    if (!this.isUnsaved) return this.takeSaved();
    if (this.sent.includes(fingerprint(saved.content))) [this.base, this.sent] = [saved.revision, []];
    // While a save may still arrive, it is too early to call the two the same.
    const isSettled = this.sent.length === 0 || this.base !== saved.revision;
    if (saved.content === this.file.content && isSettled) this.takeSaved();
  }

  /** Gives up what is typed. */
  takeSaved(): void {
    const { saved, file } = this;
    [this.isUnsaved, this.sent, this.base] = [false, [], saved?.revision ?? OUTDATED];
    if (saved && saved.content !== file.content) this.file = { ...file, content: saved.content, epoch: file.epoch + 1 };
  }
}
