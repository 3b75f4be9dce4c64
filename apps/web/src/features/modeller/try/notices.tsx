import { Alert, Anchor, Button, Group, Loader, Stack, Text } from '@mantine/core';
import { useTimeout } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { wordingOf } from '../problems/wording.ts';
import { useFiles, useWorkspace } from '../workspace/index.ts';
import { stopEngine } from './engine-client.ts';
import { t } from './messages.ts';
import { useShownRun } from './run-context.ts';
import type { Fault } from './snapshot.ts';
import classes from './try.module.css';
import { misfitInWords, moveInWords, withNames } from './words.ts';

const MAX_FAULTS = 10;
const MAX_MISSING = 3;
const PATIENCE_MS = 1500;

export function Faults(): ReactNode {
  const { faults, names } = useShownRun().snapshot;
  const [files, { open }] = [useFiles(), useWorkspace()];
  function show(fault: Fault): void {
    const file = files.find(({ name }) => name === fault.file);
    if (file) void open(file.id, { element: fault.elementId, field: fault.code });
  }
  return (
    <Stack gap="xs">
      <Text size="sm" c="dimmed">
        {t('mendHint')}
      </Text>
      <ul className={classes.cards}>
        {faults.slice(0, MAX_FAULTS).map((fault, at) => (
          <li key={at} className={`${classes.card} ${classes.fault}`} data-alarming>
            {withNames(wordingOf({ ...fault, severity: 'error' }), names)}
            <Anchor component="button" size="sm" onClick={() => show(fault)}>
              {t('showProblem', { file: fault.file })}
            </Anchor>
          </li>
        ))}
      </ul>
      {faults.length > MAX_FAULTS && <Text size="sm">{t('moreProblems', { count: faults.length - MAX_FAULTS })}</Text>}
    </Stack>
  );
}

export function Notices(): ReactNode {
  const { snapshot, moves } = useShownRun();
  const { misfit, played, names, missing } = snapshot;
  const move = moves[played];
  return (
    <>
      {misfit && (
        <Alert color="yellow" p="xs" mb="sm">
          {move
            ? [
                t(played > 0 ? 'misfit' : 'misfitAtStart', { played, move: moveInWords(move, names) }),
                misfitInWords(misfit, names),
                t('misfitHint'),
              ].join(' ')
            : t('endlessAtOnce')}
        </Alert>
      )}
      {played === 0 &&
        missing.slice(0, MAX_MISSING).map((each) => (
          <Alert key={`${each.file} ${each.elementId}`} color="yellow" p="xs" mb="sm">
            {t('missing', { ...each })}
          </Alert>
        ))}
    </>
  );
}

/** Shown while the engine works, once that takes long. */
export function Patience(): ReactNode {
  const [isLong, setLong] = useState(false);
  useTimeout(() => setLong(true), PATIENCE_MS, { autoInvoke: true });
  if (!isLong) return null;
  return (
    <Group gap="xs" className={classes.patience}>
      <Loader size="xs" color="gray.5" />
      <output>{t('working')}</output>
      <Button size="compact-xs" variant="default" onClick={() => stopEngine()}>
        {t('stop')}
      </Button>
    </Group>
  );
}
