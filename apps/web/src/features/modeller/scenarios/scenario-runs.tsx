import { Anchor, Button } from '@mantine/core';
import { ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty } from '../../../shared/ui/states.tsx';
import { Patience } from '../try/notices.tsx';
import { useFiles, useWorkspace, type WorkspaceFile } from '../workspace/index.ts';
import type { ScenarioCheck } from './check.ts';
import { CoverageView } from './coverage-view.tsx';
import { t } from './messages.ts';
import classes from './scenarios.module.css';
import { useChecks, useReplay } from './use-checks.ts';
import { Failure, Unchecked, VerdictIcon, Warnings } from './verdict.tsx';
import { stepInWords } from './words.ts';

function Result({ check }: { check: ScenarioCheck }): ReactNode {
  const { scenario, failure, names } = check;
  const { open } = useWorkspace();
  const file = useFiles().find(({ name }) => name === check.file);
  const replay = useReplay(check);
  const number = failure?.step?.number;
  const step = number === undefined ? undefined : scenario?.steps[number - 1];
  return (
    <li className={classes.item}>
      <VerdictIcon passed={!failure} />
      <div>
        <Anchor component="button" className={classes.name} onClick={() => void open(file?.id)}>
          {scenario?.name ?? check.file}
        </Anchor>
        {step && <p>{t('stepFails', { number, step: stepInWords(step, names).title })}</p>}
        <Failure check={check} />
        <Warnings check={check} />
        {step && replay && (
          <Button size="compact-xs" variant="default" mt={6} onClick={() => replay()}>
            {t('replay')}
          </Button>
        )}
      </div>
    </li>
  );
}

function NoScenario(): ReactNode {
  const { open } = useWorkspace();
  const diagram = useFiles().find(({ kind }) => kind === 'bpmn');
  const action = diagram && (
    <Button size="xs" variant="default" onClick={() => void open(diagram.id, { mode: 'try' })}>
      {t('tryIt', { file: diagram.name })}
    </Button>
  );
  return <Empty icon={ListChecks} title={t('none')} hint={t('noneHint')} action={action} />;
}

/** Runs all the project's scenarios, and shows what they reach. */
export function ScenarioRuns({ file }: { file: WorkspaceFile }): ReactNode {
  const checks = useChecks();
  const { checked, isBusy } = checks;
  if (checked?.checks.length === 0) return <NoScenario />;
  const failed = checked?.checks.filter(({ failure }) => failure) ?? [];
  const passed = checked?.checks.filter(({ failure }) => !failure) ?? [];
  return (
    <div className={classes.split}>
      <div className={classes.main}>{checked && <CoverageView coverage={checked.coverage} first={file.name} />}</div>
      <section className={classes.side} aria-label={t('title')} aria-busy={isBusy}>
        {checked ? (
          <>
            <h2 aria-live="polite">
              {t('summary', { failed: failed.length, passed: passed.length, total: checked.checks.length })}
            </h2>
            <ul className={classes.list}>
              {[...failed, ...passed].map((check) => (
                <Result key={check.file} check={check} />
              ))}
            </ul>
          </>
        ) : (
          <Unchecked checks={checks} />
        )}
        {isBusy && <Patience />}
      </section>
    </div>
  );
}
