import { Button, Group, Progress, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { isProblem } from '../../../shared/api/problem.ts';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { Empty, Loading } from '../../../shared/ui/states.tsx';
import type { Migration } from './api.ts';
import { Checks } from './checks.tsx';
import type { Editor } from './editor.ts';
import type { Counted, Findings } from './findings.ts';
import { t } from './messages.ts';
import { MigrateButton } from './migrate-button.tsx';
import classes from './migration.module.css';
import type { DryRun } from './use-dry-run.ts';

const MAX_LISTED = 8;

interface DryRunProps {
  migration: Migration;
  dryRun: DryRun;
  editor: Editor;
}

function Listed({ title, findings }: { title: string; findings: Counted[] }): ReactNode {
  if (findings.length === 0) return null;
  return (
    <div>
      <h3>{title}</h3>
      <ul aria-label={title}>
        {findings.slice(0, MAX_LISTED).map(({ message, count }) => (
          <li key={message}>
            <strong>{t('instances', { count })}</strong> <span>{message}</span>
          </li>
        ))}
      </ul>
      {findings.length > MAX_LISTED && <p>{t('moreFindings', { count: findings.length - MAX_LISTED })}</p>}
    </div>
  );
}

const verdictOn = ({ checked, movable }: Findings, hasMore: boolean): string =>
  t(hasMore ? 'verdictSoFar' : 'verdict', { checked, movable, stuck: checked - movable });

export function DryRunSection({ migration, dryRun, editor }: DryRunProps): ReactNode {
  const { total, findings, error, hasMore, isGoingOn, goOn, again } = dryRun;
  const found = findings?.checked ? findings : undefined;
  return (
    <section aria-label={t('dryRun')} className={classes.dryRun}>
      <div className={classes.verdict}>
        <Title order={2} size="h3">
          {t('dryRun')}
        </Title>
        <Text component="output" size="sm" flex="1 1 14rem">
          {found && verdictOn(found, hasMore)}
        </Text>
        <Group gap={8}>
          {hasMore && total !== undefined && !error && (
            <Button variant="default" size="xs" onClick={() => goOn(!isGoingOn)}>
              {isGoingOn ? t('stop') : t('checkAll', { count: total })}
            </Button>
          )}
          <Button variant="default" size="xs" onClick={again}>
            {t('again')}
          </Button>
          <MigrateButton migration={migration} dryRun={dryRun} />
        </Group>
      </div>
      <div className={classes.findings}>
        {isGoingOn && found && (
          <Progress aria-label={t('progress')} value={(100 * found.checked) / Math.max(found.checked, total ?? 0)} />
        )}
        <Refusal reason={isProblem(error, 'INVALID_FILTER') ? t('badFilter') : error} />
        {found && <Listed title={t('obstacles')} findings={found.obstacles} />}
        {found && <Listed title={t('notes')} findings={found.notes} />}
      </div>
      {!findings && !error && <Loading compact />}
      {findings && !found && (
        <Empty compact title={t('noInstance')} hint={t('noInstanceHint', { version: migration.from })} />
      )}
      {found && <Checks checks={found.checks} nameOf={editor.oldName} />}
    </section>
  );
}
