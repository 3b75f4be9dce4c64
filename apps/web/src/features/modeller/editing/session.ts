import { Store } from '../../../shared/store.ts';
import type { Workspace } from '../workspace/workspace.ts';

const DELAY_MS = 100;

/** A library's editor, as far as keeping it and a file in step is concerned. */
export interface Editor {
  /** Rejects with the reason if it cannot show the file. */
  load(content: string): Promise<void>;
  write(): Promise<string> | string;
  /** Turns whatever is being typed into commands. */
  commit(): void;
  onChange(listener: () => void): void;
  destroy(): void;
}

export interface SessionState {
  /** How often a file has been loaded. */
  loads: number;
  failure?: string;
}

/** Keeps an editor and a workspace's file in step. Only an edit writes the file. */
export class Session<Kind extends Editor> {
  readonly state = new Store<SessionState>({ loads: 0 });
  /** What was last loaded or written. */
  private content: string | undefined;
  private epoch = 0;
  /** The file as it was loaded, and as the editor would write that. */
  private opened: { content: string; written: string } | undefined;
  private isChanged = false;
  private isClosed = false;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private work: Promise<void> = Promise.resolve();
  private readonly stops: (() => void)[];

  constructor(
    readonly editor: Kind,
    private readonly workspace: Pick<Workspace, 'file' | 'files' | 'edit' | 'onFlush'>,
    private readonly fileId: string,
  ) {
    editor.onChange(() => {
      if (!this.opened) return;
      this.isChanged = true;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.inTurn(() => this.write()), DELAY_MS);
    });
    this.stops = [workspace.onFlush(() => this.flush()), workspace.files.subscribe(() => void this.follow())];
    void this.follow();
  }

  flush(): Promise<void> {
    if (this.opened) this.editor.commit();
    return this.inTurn(() => this.write());
  }

  close(): void {
    const flushed = this.flush();
    this.isClosed = true;
    clearTimeout(this.timer);
    for (const stop of this.stops) stop();
    void flushed.then(() => this.editor.destroy());
  }

  private follow(): Promise<void> {
    return this.inTurn(async () => {
      const isBehind = (): boolean => this.workspace.file(this.fileId)?.content !== this.content;
      // With the epoch that it was made on, an edit that was overtaken becomes a conflict, and is not lost.
      if (isBehind()) await this.write();
      const file = this.workspace.file(this.fileId);
      if (!file || this.isClosed) return;
      this.epoch = file.epoch;
      if (!isBehind()) return;
      [this.content, this.opened] = [file.content, undefined];
      await this.editor.load(file.content);
      this.opened = { content: file.content, written: await this.editor.write() };
      this.state.set({ loads: this.state.get().loads + 1 });
    });
  }

  private async write(): Promise<void> {
    if (!this.isChanged || !this.opened) return;
    this.isChanged = false;
    const written = await this.editor.write();
    // Undoing everything gives back the very text that was opened.
    const content = written === this.opened.written ? this.opened.content : written;
    if (content === this.content) return;
    this.content = content;
    this.workspace.edit(this.fileId, content, this.epoch);
  }

  private inTurn(task: () => Promise<void>): Promise<void> {
    this.work = this.work.then(task).catch((error: unknown) => {
      this.state.set({ ...this.state.get(), failure: error instanceof Error ? error.message : String(error) });
    });
    return this.work;
  }
}
