import { Button } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { isProblem } from '../../../shared/api/problem.ts';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { Loaded } from '../../../shared/ui/states.tsx';
import { useDiagram } from '../diagram/index.ts';
import { api, useAddress, type Migration } from './api.ts';
import { Diagrams } from './diagrams.tsx';
import { DryRunSection } from './dry-run.tsx';
import { editorOf } from './editor.ts';
import { MappingPanel } from './mapping-panel.tsx';
import { t } from './messages.ts';
import classes from './migration.module.css';
import { useDryRun } from './use-dry-run.ts';

export function Workbench({ migration }: { migration: Migration }): ReactNode {
  const { processId, from, to, mapping } = migration;
  const [address, go] = useAddress();
  // Once the address names both versions, neither a deployment nor a drained version changes them under the operator.
  const pin = useEffectEvent(() => go({ from: String(from), to: String(to) }, { replace: true }));
  const isPinned = address.from === String(from) && address.to === String(to);
  useEffect(() => {
    if (!isPinned) pin();
  }, [isPinned]);

  const [older, newer] = [useDiagram({ processId, version: from }), useDiagram({ processId, version: to })];
  const plan = useQuery({
    queryKey: ['migration-plan', processId, from, to, mapping],
    queryFn: ({ signal }) =>
      api('planMigration', { body: { workflowType: processId, fromVersion: from, version: to, mapping }, signal }),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
  const dryRun = useDryRun(migration, plan.isSuccess);

  if (isProblem(plan.error, 'INVALID_MAPPING')) {
    return (
      <div className={classes.unfit}>
        <Refusal reason={plan.error} />
        <Button variant="default" size="xs" onClick={() => go({ map: undefined })}>
          {t('dropEdits')}
        </Button>
      </div>
    );
  }
  const queries = [plan, older, newer];
  const all = {
    data: plan.data && older.data && newer.data && { plan: plan.data, older: older.data, newer: newer.data },
    error: queries.find(({ error }) => error)?.error,
    refetch: () => Promise.all(queries.map((query) => query.refetch())),
  };
  return (
    <Loaded query={all} compact>
      {(loaded) => {
        const editor = editorOf(loaded, address, go);
        return (
          <>
            <div className={classes.editing}>
              <Diagrams editor={editor} findings={dryRun.findings} />
              <MappingPanel editor={editor} />
            </div>
            <DryRunSection migration={migration} dryRun={dryRun} editor={editor} />
          </>
        );
      }}
    </Loaded>
  );
}
