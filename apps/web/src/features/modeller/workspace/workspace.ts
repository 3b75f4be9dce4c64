import type { Project, ProjectFile, Variables } from '@millrace/api';
import { isProblem } from '../../../shared/api/problem.ts';
import { Store } from '../../../shared/store.ts';
import type { ProjectApi } from './api.ts';
import type { Drafts } from './drafts.ts';
import { freeName, type NamedContent, type WorkspaceFile } from './files.ts';
import type { Place } from './place.ts';
import { WorkingCopy, type SavedFile } from './working-copy.ts';

const AUTOSAVE_MS = 600;
const LONGEST_RETRY_MS = 10_000;
/** Requests take turns, so one that hangs must not hold up the rest for ever. */
const PATIENCE_MS = 60_000;

export interface Conflict {
  mine: WorkspaceFile;
  /** Nothing if they deleted it. */
  theirs: SavedFile | undefined;
}

export interface Standing {
  name: string;
  isDeleted: boolean;
  unsavedIds: string[];
  isSaved: boolean;
  conflicts: Conflict[];
  /** Why the last attempt to save failed. */
  failure: unknown;
  areDraftsKept: boolean;
}

export interface Surroundings {
  api: ProjectApi;
  drafts: Drafts;
  navigate: (fileId: string | undefined, place: Place) => Promise<void>;
}

const isRefusal = (error: unknown): boolean => isProblem(error) && !error.isPassing;

/** An open project. It keeps what is typed, saves it, and takes in what others save. */
export class Workspace {
  readonly id: string;
  readonly files = new Store<readonly WorkspaceFile[]>([]);
  /** By process id. */
  readonly samples = new Store<ReadonlyMap<string, Variables>>(new Map());
  readonly standing: Store<Standing>;

  private readonly copies = new Map<string, WorkingCopy>();
  private readonly unsavedSamples: Map<string, Variables>;
  private readonly flushers = new Set<() => unknown>();
  private project: Project;
  private failure: unknown;
  private failures = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private waitingPull: Promise<void> | undefined;

  constructor(
    project: Project,
    private readonly around: Surroundings,
  ) {
    this.id = project.id;
    this.project = project;
    this.unsavedSamples = around.drafts.adopt('sample');
    for (const [id, draft] of around.drafts.adopt('file')) this.copies.set(id, WorkingCopy.fromDraft(id, draft));
    this.standing = new Store(this.standingNow());
    this.receive(project);
  }

  file = (id: string): WorkspaceFile | undefined => this.copies.get(id)?.file;

  /** `epoch` is that of the file when the editor last loaded it. With it, an edit never undoes a change unseen. */
  edit = (id: string, content: string, epoch = Infinity): void => {
    const copy = this.copies.get(id);
    if (!copy || copy.file.content === content) return;
    copy.edit(content, epoch);
    this.changed(copy);
  };

  setSample = (processId: string, variables: Variables): void => {
    this.unsavedSamples.set(processId, variables);
    this.around.drafts.write('sample', processId, variables);
    this.samples.set(new Map(this.samples.get()).set(processId, variables));
    this.changed();
  };

  /** The name is made safe, and gets a number if it is taken. Rejects with an `ApiProblem`. */
  create = async (name: string, content: string): Promise<WorkspaceFile> => {
    const taken = [...this.copies.values()].flatMap(({ saved }) => saved?.name ?? []);
    const [file] = await this.add([{ name: freeName(name, taken), content }]);
    if (!file) throw new Error('The server added no file.');
    return file;
  };

  open = async (id: string | undefined, place: Place = {}): Promise<void> => {
    await this.flush();
    await this.around.navigate(id, place);
  };

  /** For an editor that holds an edit back: `flusher` must pass it to `edit`. The result takes it off the list. */
  onFlush = (flusher: () => unknown): (() => void) => {
    this.flushers.add(flusher);
    return () => void this.flushers.delete(flusher);
  };

  /** Gives the files with everything that has been typed. It needs no server. */
  flush = async (): Promise<readonly WorkspaceFile[]> => {
    // Twice: a field passes its text to the diagram, which only then has something to pass on.
    for (let round = 0; round < 2; round++) await Promise.all([...this.flushers].map(async (flusher) => flusher()));
    return this.files.get();
  };

  /** Saves whatever is not in conflict, or rejects. */
  save = async (): Promise<void> => {
    await this.flush();
    await this.inTurn(() => this.push());
    if (this.failure) throw this.failure;
  };

  /** Reads what has changed on the server. */
  pull = (): Promise<void> =>
    (this.waitingPull ??= this.inTurn(() => {
      this.waitingPull = undefined;
      return this.read();
    }));

  /** Makes a change on the server: after what is typed has been saved, and followed by a reading. */
  async change(work: (api: ProjectApi, id: string) => Promise<unknown>): Promise<void> {
    await this.saveWhatFits();
    await this.inTurn(() => work(this.around.api, this.id));
    await this.pull();
  }

  async add(files: NamedContent[], replace = false): Promise<WorkspaceFile[]> {
    if (replace) await this.saveWhatFits();
    return this.inTurn(async () => {
      const added = await this.around.api('addProjectFiles', { id: this.id, body: { files, replace } });
      for (const file of added.files)
        this.take({ ...file, content: files.find(({ name }) => name === file.name)?.content });
      this.publish();
      return added.files.flatMap(({ id }) => this.file(id) ?? []);
    });
  }

  /** Ends a conflict by saving over exactly what was shown as theirs, which becomes a version. */
  keepMine(id: string, theirRevision: number): Promise<void> {
    return this.inTurn(async () => {
      const copy = this.copies.get(id);
      if (copy) await this.send(copy, { revision: theirRevision, keepReplaced: true });
    });
  }

  /** Ends a conflict in their favour. `keep` puts what was typed somewhere else first. */
  async takeTheirs(id: string, keep: (mine: WorkspaceFile) => Promise<unknown>): Promise<void> {
    await this.flush();
    const copy = this.copies.get(id);
    if (!copy) return;
    const { file } = copy;
    await keep(file);
    if (copy.file.content !== file.content) return;
    copy.takeSaved();
    if (!copy.saved) this.copies.delete(id);
    this.changed(copy);
  }

  /** An edit that is refused stays in the browser, and must not block a change that makes room for it. */
  private async saveWhatFits(): Promise<void> {
    await this.save().catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
    });
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async read(): Promise<void> {
    const [query, signal] = [{ since: this.project.revision }, AbortSignal.timeout(PATIENCE_MS)];
    const project = await this.around.api('getProject', { id: this.id, query, signal });
    const isNews = project.files.some(({ id, revision }) => revision !== this.copies.get(id)?.saved?.revision);
    // An edit that an editor still holds back must count as mine before theirs replaces the file.
    if (isNews || project.files.length !== this.copies.size) await this.flush();
    this.receive(project);
  }

  private receive(project: Project): void {
    this.project = project;
    for (const file of project.files) this.take(file);
    for (const [id, copy] of this.copies) {
      if (project.files.some((file) => file.id === id)) continue;
      if (copy.isUnsaved) copy.receive(undefined);
      else this.copies.delete(id);
    }
    const saved = project.samples.map(({ processId, variables }) => [processId, variables] as const);
    const [samples, before] = [new Map([...saved, ...this.unsavedSamples]), this.samples.get()];
    const isSame = (id: string): boolean => JSON.stringify(samples.get(id)) === JSON.stringify(before.get(id));
    if (![...samples.keys(), ...before.keys()].every(isSame)) this.samples.set(samples);
    this.changed();
  }

  private take(file: ProjectFile): void {
    const copy = this.copies.get(file.id);
    const saved = { ...file, content: file.content ?? copy?.saved?.content ?? '' };
    if (!copy) return void this.copies.set(file.id, WorkingCopy.of(saved));
    const wasUnsaved = copy.isUnsaved;
    copy.receive(saved);
    if (wasUnsaved) this.keepDraft(copy);
  }

  private async send(copy: WorkingCopy, choice?: { revision: number; keepReplaced: true }): Promise<void> {
    const body = { ...copy.beginSave(), ...choice };
    this.keepDraft(copy);
    try {
      const saved = await this.around.api('saveProjectFile', {
        id: this.id,
        body,
        signal: AbortSignal.timeout(PATIENCE_MS),
      });
      this.take({ ...saved, content: body.content });
      this.changed();
    } catch (error) {
      if (!isProblem(error, 'FILE_CHANGED', 'FILE_NOT_FOUND')) throw error;
      await this.read();
      if (choice) throw error;
      // What got there first was an earlier save of mine, whose answer was lost.
      if (copy.isUnsaved && !copy.isInConflict && copy.saved?.revision !== body.revision) await this.send(copy);
    }
  }

  private async sendSample(processId: string, variables: Variables): Promise<void> {
    const [body, signal] = [{ processId, variables }, AbortSignal.timeout(PATIENCE_MS)];
    await this.around.api('saveProjectSample', { id: this.id, body, signal });
    if (this.unsavedSamples.get(processId) !== variables) return;
    this.unsavedSamples.delete(processId);
    this.around.drafts.write('sample', processId, undefined);
  }

  private async push(): Promise<void> {
    const [files, samples] = [this.files.get(), this.samples.get()];
    let failure: unknown;
    // A refusal must not hide a failure that is worth another attempt.
    const note = (error: unknown): void => void (failure = failure && !isRefusal(failure) ? failure : error);
    // One file that is refused must not keep the others from being saved.
    for (const copy of this.copies.values())
      if (copy.isUnsaved && !copy.isInConflict) await this.send(copy).catch(note);
    for (const [id, variables] of this.unsavedSamples) await this.sendSample(id, variables).catch(note);
    [this.failure, this.failures] = [failure, failure && !isRefusal(failure) ? this.failures + 1 : 0];
    clearTimeout(this.timer);
    this.timer = undefined;
    this.publish();
    // What was refused is sent again only after something has changed.
    if (!isRefusal(failure) || files !== this.files.get() || samples !== this.samples.get()) this.saveSoon();
  }

  private saveSoon(): void {
    const isDue = [...this.copies.values()].some((copy) => copy.isUnsaved && !copy.isInConflict);
    if (this.timer !== undefined || (!isDue && this.unsavedSamples.size === 0)) return;
    const delay = Math.min(AUTOSAVE_MS * 2 ** this.failures, LONGEST_RETRY_MS);
    this.timer = setTimeout(() => void this.inTurn(() => this.push()), delay);
  }

  private keepDraft(copy: WorkingCopy): void {
    const { drafts } = this.around;
    drafts.write('file', copy.file.id, copy.draft);
    const next = copy.isUnsaved || !copy.saved ? undefined : drafts.adoptNext('file', copy.file.id);
    if (!next) return;
    copy.resume(next);
    copy.receive(copy.saved);
    this.keepDraft(copy);
  }

  private changed(copy?: WorkingCopy): void {
    if (copy) this.keepDraft(copy);
    this.publish();
    this.saveSoon();
  }

  private publish(): void {
    const files = [...this.copies.values()]
      .map(({ file }) => file)
      .sort((one, other) => Number(one.id) - Number(other.id));
    const before = this.files.get();
    if (files.length !== before.length || files.some((file, index) => file !== before[index])) this.files.set(files);
    this.standing.set(this.standingNow());
  }

  private standingNow(): Standing {
    const unsaved = [...this.copies.values()].filter((copy) => copy.isUnsaved);
    const isSaved = unsaved.length === 0 && this.unsavedSamples.size === 0;
    return {
      name: this.project.name,
      isDeleted: this.project.deletedAt !== null,
      unsavedIds: unsaved.map(({ file }) => file.id),
      isSaved,
      conflicts: unsaved.filter((copy) => copy.isInConflict).map(({ file, saved }) => ({ mine: file, theirs: saved })),
      failure: isSaved ? undefined : this.failure,
      areDraftsKept: this.around.drafts.areKept,
    };
  }
}
