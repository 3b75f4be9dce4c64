import { ActionIcon, Button, Group, SegmentedControl, Tooltip } from '@mantine/core';
import { Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatList } from '../../../shared/i18n/format.ts';
import { Patience } from '../try/notices.tsx';
import { nameIn } from '../try/words.ts';
import { baseNameOf } from '../workspace/files.ts';
import { usePlace, useWorkspace, type WorkspaceFile } from '../workspace/index.ts';
import type { ScenarioCheck } from './check.ts';
import { CoverageView } from './coverage-view.tsx';
import { t } from './messages.ts';
import classes from './scenarios.module.css';
import { TextEditor } from './text-editor.tsx';
import { useChecks, useReplay } from './use-checks.ts';
import { Failure, Unchecked, VerdictIcon, Warnings } from './verdict.tsx';
import { stepInWords } from './words.ts';

function Steps({ check }: { check: ScenarioCheck }): ReactNode {
  const { scenario, failure, names } = check;
  const replay = useReplay(check);
  const failsAt = failure ? (failure.step?.number ?? 0) : Infinity;
  return (
    <ol className={classes.list} aria-label={t('steps')}>
      {scenario?.steps.map((step, index) => {
        const [number, { title, lines }] = [index + 1, stepInWords(step, names)];
        const label = t('replayTo', { number });
        return (
          <li key={index} className={classes.item}>
            <span className={classes.number}>{number === failsAt ? <VerdictIcon passed={false} /> : number}</span>
            <div>
              <strong data-quiet={step.kind === 'expect' || undefined}>{title}</strong>
              {lines.map((line, at) => (
                <p key={at}>{line}</p>
              ))}
            </div>
            {replay && step.kind !== 'expect' && number < failsAt && (
              <Tooltip label={label}>
                <ActionIcon size="sm" variant="subtle" color="gray" aria-label={label} onClick={() => replay(number)}>
                  <Play size={13} aria-hidden />
                </ActionIcon>
              </Tooltip>
            )}
          </li>
        );
      })}
    </ol>
  );
}

function Reading({ check, showLine }: { check: ScenarioCheck; showLine: (line: number) => void }): ReactNode {
  const { scenario, failure, names } = check;
  const replay = useReplay(check);
  const [line, number] = [failure?.line, failure?.step?.number];
  const verdict = !scenario ? t('unreadable') : number ? t('failsAt', { number }) : t(failure ? 'fails' : 'passes');
  return (
    <>
      <h2>{scenario?.name ?? check.file}</h2>
      <div className={classes.summary}>
        {scenario?.why && <p>{scenario.why}</p>}
        {scenario && <p>{t('deploys', { files: formatList(scenario.deploy.paths.map(baseNameOf)) })}</p>}
        {scenario?.rejected && <p>{t('rejected', { name: nameIn(names, scenario.rejected.element) })}</p>}
        <output data-passed={!failure}>{verdict}</output>
        <Failure check={check} />
        <Warnings check={check} />
        <Group gap="xs">
          {replay && (
            <Button size="xs" variant="default" onClick={() => replay()}>
              {t('replay')}
            </Button>
          )}
          {line !== undefined && (
            <Button size="xs" variant="default" onClick={() => showLine(line)}>
              {t('showLine', { line })}
            </Button>
          )}
        </Group>
      </div>
      <Steps check={check} />
    </>
  );
}

/** A scenario in words, beside its path on the diagram or its text. It runs again after each change. */
export function ScenarioEditor({ file }: { file: WorkspaceFile }): ReactNode {
  const { edit } = useWorkspace();
  const [{ panel }, setPlace] = usePlace();
  const [visit, setVisit] = useState<{ line: number }>();
  const checks = useChecks(file.name);
  const [check] = checks.checked?.checks ?? [];
  const showsText = panel === 'text' || (check !== undefined && check.diagram === undefined && panel === undefined);
  const coverage = checks.checked?.coverage.filter((each) => each.reached.length > 0 || each.file === check?.diagram);

  function type(text: string): void {
    // The text stays in view once it can be read again.
    if (panel !== 'text') setPlace({ panel: 'text' });
    edit(file.id, text);
  }
  function showLine(line: number): void {
    setPlace({ panel: 'text' });
    setVisit({ line });
  }

  return (
    <div className={classes.split}>
      <div className={classes.main}>
        <div className={classes.bar}>
          <SegmentedControl
            size="xs"
            aria-label={t('view')}
            value={showsText ? 'text' : 'diagram'}
            onChange={(value) => setPlace({ panel: value })}
            data={(['diagram', 'text'] as const).map((value) => ({ value, label: t(value) }))}
          />
        </div>
        {showsText ? (
          <TextEditor value={file.content} onChange={type} faultLine={check?.failure?.line} visit={visit} />
        ) : (
          coverage && <CoverageView coverage={coverage} first={check?.diagram} isPath />
        )}
      </div>
      <section className={classes.side} aria-label={t('scenario')} aria-busy={checks.isBusy}>
        {check ? <Reading check={check} showLine={showLine} /> : <Unchecked checks={checks} />}
        {checks.isBusy && <Patience />}
      </section>
    </div>
  );
}
