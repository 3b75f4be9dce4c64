import { Button, Group } from '@mantine/core';
import type { JsonObject } from '@millrace/feel';
import { CircleAlert } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { Empty, Loading } from '../../../shared/ui/states.tsx';
import { useFiles, type WorkspaceFile } from '../workspace/index.ts';
import { attentionOn, useAttention } from './attention.ts';
import { Controls } from './controls.tsx';
import { t } from './messages.ts';
import { Faults, Notices, Patience } from './notices.tsx';
import { Offers } from './offers/offers.tsx';
import { START_DRAFT, Starts } from './offers/starts.tsx';
import { RunContext, useShownRun } from './run-context.ts';
import { runName } from './stored-run.ts';
import classes from './try.module.css';
import { useRun, type Run } from './use-run.ts';
import { FileTabs } from './watch/file-tabs.tsx';
import { RunDiagram } from './watch/run-diagram.tsx';
import { Story } from './watch/story.tsx';
import { Variables } from './watch/variables.tsx';

function useIsForwards(played: number): boolean {
  const [last, setLast] = useState({ played, isForwards: false });
  if (last.played !== played) setLast({ played, isForwards: played > last.played });
  return last.isForwards;
}

function Bench({ file }: { file: WorkspaceFile }): ReactNode {
  const { snapshot, isBusy } = useShownRun();
  const { faults, sheets, offers, instances, names, played } = snapshot;
  const [attention, attend] = useAttention(snapshot);
  const shown = useFiles().find(({ name }) => name === attention.file) ?? file;
  const isForwards = useIsForwards(played);
  const heading = useRef<HTMLHeadingElement>(null);
  // A move takes the button that made it off the page, and the focus with it.
  useEffect(() => {
    if (document.activeElement === document.body) heading.current?.focus({ preventScroll: true });
  }, [played]);

  function open(key: string | undefined): void {
    attend(key === undefined ? { offer: undefined } : attentionOn(snapshot, key));
  }
  function select(elementId: string | undefined): void {
    const offer = offers.find((each) => each.elementId === elementId && each.file === shown.name);
    if (offer) open(offer.key);
  }

  const [hasFaults, hasBegun] = [faults.length > 0, instances.length > 0];
  return (
    <div className={classes.bench}>
      <div className={classes.diagram}>
        <FileTabs
          files={sheets.map((sheet) => sheet.file)}
          shown={shown.name}
          show={(name) => attend({ file: name, elementId: undefined })}
        />
        <div>
          <RunDiagram
            key={shown.id}
            name={shown.name}
            xml={shown.content}
            sheet={sheets.find((sheet) => sheet.file === shown.name)}
            names={names}
            moves={isForwards}
            focus={attention.elementId}
            onSelect={select}
          />
        </div>
      </div>
      <section className={classes.side} aria-label={t('title')} aria-busy={isBusy}>
        {!hasFaults && <Controls instance={attention.instance} />}
        <div className={classes.sideBody}>
          {!hasFaults && <Notices />}
          <h2 ref={heading} tabIndex={-1}>
            {hasFaults ? t('mendFirst', { count: faults.length }) : t(hasBegun ? 'next' : 'howToStart')}
          </h2>
          {hasFaults ? <Faults /> : hasBegun ? <Offers opened={attention.offer} open={open} /> : <Starts />}
        </div>
        {isBusy && <Patience />}
      </section>
      <div className={classes.watch}>
        <Story />
        <Variables
          instance={attention.instance}
          choose={(key) => attend({ instance: instances.find((each) => each.key === key) })}
        />
      </div>
    </div>
  );
}

function Unanswered({ run: { failure, moves, retry, startOver } }: { run: Run }): ReactNode {
  if (failure === undefined) {
    return (
      <>
        <Loading />
        <Patience />
      </>
    );
  }
  const actions = (
    <Group gap="xs">
      <Button size="xs" variant="default" onClick={retry}>
        {t('tryAgain')}
      </Button>
      {moves.length > 0 && (
        <Button size="xs" variant="default" onClick={startOver}>
          {t('startOver')}
        </Button>
      )}
    </Group>
  );
  return <Empty role="alert" icon={CircleAlert} title={failure} action={actions} />;
}

/** Runs a diagram on the real engine, in this browser. */
export function TryIt({ file }: { file: WorkspaceFile }): ReactNode {
  const run = useRun(file);
  const [typed, setAllTyped] = useStoredDraft<Record<string, JsonObject>>(`${runName(file.id)}:typed`, {});
  if (!run.snapshot) return <Unanswered run={run} />;
  const shown = {
    ...run,
    snapshot: run.snapshot,
    typed,
    setTyped: (key: string, variables: JsonObject): void => setAllTyped({ ...typed, [key]: variables }),
    startOver(): void {
      setAllTyped(Object.fromEntries(Object.entries(typed).filter(([key]) => key.startsWith(START_DRAFT))));
      run.startOver();
    },
  };
  return (
    <RunContext value={shown}>
      <Bench file={file} />
    </RunContext>
  );
}
