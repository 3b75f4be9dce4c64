import { quoteText } from '@millrace/api';
import { statement } from '../../database/sql.ts';
import type { Finding } from '../watch.ts';
import { processNames } from './process-names.ts';
import { ago, counted, type ConditionOf, type Scene } from './scene.ts';

const OVERDUE = statement<{ id: string; count: number }>(`
  SELECT workflow_type AS id, count(*)::integer FROM instance
  WHERE namespace_id = $1 AND status = 'running' AND target_at < $2 AND ($3::text IS NULL OR workflow_type = $3)
  GROUP BY 1 ORDER BY 2 DESC, 1`);

export async function findPastTarget(scene: Scene, { workflowType }: ConditionOf<'pastTarget'>): Promise<Finding[]> {
  const rows = await scene.sql.run(OVERDUE, scene.namespaceId, ago(scene, 0), workflowType);
  const nameOf = await processNames(
    scene,
    rows.map(({ id }) => id),
  );
  return rows.map(({ id, count }) => ({
    subject: `pastTarget:${id}`,
    text: `${counted(count, 'instance')} of ${nameOf(id)} ${count === 1 ? 'is' : 'are'} still running past the target time.`,
    count,
    workflowType: id,
    filter: `workflowType = ${quoteText(id)} AND target = 'overdue'`,
  }));
}
