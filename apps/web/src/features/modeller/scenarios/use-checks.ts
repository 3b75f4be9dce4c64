import { useEffect, useState } from 'react';
import { draftKey, writeDraft } from '../../../shared/session/draft-storage.ts';
import { useSession } from '../../../shared/session/session.ts';
import { askEngine } from '../try/engine-client.ts';
import { runName } from '../try/stored-run.ts';
import { reasonOf } from '../try/use-run.ts';
import { useFiles, useWorkspace } from '../workspace/index.ts';
import type { Checked, ScenarioCheck } from './check.ts';
import { runOf } from './replay.ts';

const QUIET_MS = 300;

export interface Checks {
  /** The last that arrived. It stays while the next is worked out. */
  checked?: Checked;
  failure?: string;
  isBusy: boolean;
  retry(this: void): void;
}

/** Runs one scenario, or else all, and again after each change to the project. */
export function useChecks(only?: string): Checks {
  const files = useFiles();
  const [answer, setAnswer] = useState<{ files: unknown; checked?: Checked; failure?: string }>();
  const [isFirst, isCurrent] = [answer === undefined, answer?.files === files];
  useEffect(() => {
    if (isCurrent) return undefined;
    let isWanted = true;
    const names = only === undefined ? files.flatMap(({ name, kind }) => (kind === 'scenario' ? [name] : [])) : [only];
    const check = (): void =>
      void askEngine('checkScenarios', [...files], names).then(
        (checked) => isWanted && setAnswer({ files, checked }),
        (error: unknown) => isWanted && setAnswer({ files, failure: reasonOf(error) }),
      );
    const timer = setTimeout(check, isFirst ? 0 : QUIET_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [files, only, isFirst, isCurrent]);
  return { checked: answer?.checked, failure: answer?.failure, isBusy: !isCurrent, retry: () => setAnswer(undefined) };
}

/** Opens a scenario in Try it, after `count` steps: by default before the one that fails, or else after the first. */
export function useReplay({ scenario, diagram, failure }: ScenarioCheck): ((count?: number) => void) | undefined {
  const [session, { open }] = [useSession(), useWorkspace()];
  const file = useFiles().find(({ name }) => name === diagram);
  if (!scenario || !file || scenario.steps.length === 0) return undefined;
  return (count = failure?.step ? failure.step.number - 1 : 1) => {
    writeDraft(draftKey(session, runName(file.id)), runOf(scenario, count));
    void open(file.id, { mode: 'try' });
  };
}
