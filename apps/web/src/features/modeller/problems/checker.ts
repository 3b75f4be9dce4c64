import type { Problem } from '@millrace/xml';
import { Store } from '../../../shared/store.ts';
import type { WorkspaceFile } from '../workspace/files.ts';

export interface Findings {
  /** By file id, errors first. While a change is being checked, they are those of before it. Scenarios have none. */
  byFile: ReadonlyMap<string, Problem[]>;
  /** `failed`: the checks could not run, so no file is known to be clean. */
  state: 'checking' | 'current' | 'failed';
  failure?: string;
}

type Check = (files: WorkspaceFile[]) => Promise<Problem[][]>;

const errorsFirst = (problems: Problem[]): Problem[] =>
  problems.toSorted((one, other) => Number(other.severity === 'error') - Number(one.severity === 'error'));

/** Keeps a project's findings up with its files. One check runs at a time, and takes in every change made meanwhile. */
export class Checker {
  readonly findings = new Store<Findings>({ byFile: new Map(), state: 'checking' });
  private checked?: WorkspaceFile[];
  private isRunning = false;

  constructor(
    private readonly files: Store<readonly WorkspaceFile[]>,
    private readonly check: Check,
  ) {
    files.subscribe(() => void this.run());
    void this.run();
  }

  retry = (): void => {
    this.checked = undefined;
    void this.run();
  };

  /** The files to check, unless they have been. */
  private due(): WorkspaceFile[] | undefined {
    const files = this.files.get().filter(({ kind }) => kind !== 'scenario');
    const isSame =
      files.length === this.checked?.length && files.every((file, index) => file === this.checked?.[index]);
    return isSame ? undefined : files;
  }

  private async run(): Promise<void> {
    const files = this.isRunning ? undefined : this.due();
    if (!files) return;
    [this.checked, this.isRunning] = [files, true];
    const { byFile: before } = this.findings.get();
    this.findings.set({ byFile: before, state: 'checking' });
    try {
      const found = await this.check(files);
      // A list that has not changed stays the same object, which spares its readers their work.
      const listOf = (id: string, problems: Problem[]): Problem[] =>
        JSON.stringify(before.get(id)) === JSON.stringify(problems) ? (before.get(id) ?? problems) : problems;
      const byFile = new Map(files.map(({ id }, index) => [id, listOf(id, errorsFirst(found[index] ?? []))]));
      this.findings.set({ byFile, state: this.due() ? 'checking' : 'current' });
    } catch (error) {
      this.findings.set({ byFile: new Map(), state: 'failed', failure: (error as Error).message });
    }
    this.isRunning = false;
    await this.run();
  }
}
