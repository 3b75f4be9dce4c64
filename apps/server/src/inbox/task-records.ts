import type { Ending } from '@millrace/api';
import type { Actor } from '@millrace/engine';
import { answerIn, type FormSchema } from '@millrace/forms';
import { statement, type Sql } from '../database/sql.ts';
import { decode } from '../storage/codec.ts';
import { splitKey } from '../storage/keys.ts';
import { isFor, SUPERVISORS, userTags, type Audience } from './audience.ts';
import type { TaskEnding } from './task-rows.ts';

export interface EndedTask {
  key: string;
  workflow_id: string;
  workflow_type: string;
  element_id: string;
  created_at: Date;
  definition_key: string;
  name: string;
  form: Buffer | null;
  label: Buffer;
  candidates: string[];
  barred: string[];
  holders: string[];
  ended_at: Date;
  done_by: string | null;
  done_for: string | null;
  /** Null if it was cancelled. */
  ending: Buffer | null;
}

const ENDED = statement<EndedTask>(
  'SELECT * FROM task_record WHERE partition = $1 AND key = $2 AND ended_at IS NOT NULL',
);

/** Those who could see it when it ended. */
export function audienceOfEnded({ candidates, holders, barred, done_by, done_for }: EndedTask): Audience {
  return { to: [SUPERVISORS, ...candidates, ...holders, ...userTags(done_by, done_for)], barred };
}

/** Nothing for a task that is open, or that never was theirs to see. The caller has checked the namespace. */
export async function findEnded(sql: Sql, key: string, actor: Actor): Promise<EndedTask | undefined> {
  const [task] = await sql.run(ENDED, splitKey(key).partition, key);
  return task && (actor.isProgram || isFor(audienceOfEnded(task), actor)) ? task : undefined;
}

export const completionOf = ({ ending }: EndedTask): TaskEnding | undefined =>
  ending ? decode<TaskEnding>('value', ending) : undefined;

export function endingOf(task: EndedTask, form: FormSchema): Ending {
  const completion = completionOf(task);
  return {
    at: task.ended_at.toISOString(),
    outcome: completion ? 'completed' : 'canceled',
    by: completion?.by ?? null,
    decision: (completion && answerIn(form, completion.variables)) ?? null,
  };
}
