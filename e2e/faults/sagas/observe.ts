// Reads what a namespace holds, through the public API alone.
import { MillraceError, paginate, type FoundWorkflow, type HistoryEvent, type Millrace } from '@millrace/sdk';
import { tokensIn, type Tokens } from './saga.ts';

/** A history's event of a kind that the checker counts. */
export interface Fact {
  type: string;
  elementId: string | undefined;
  at: number;
  tokens: Tokens;
}

export interface Run {
  /** Its own workflow id, or its caller's. */
  saga: string;
  isChild: boolean;
  executionId: string;
  status: string;
  outcome: string | null;
  tokens: Tokens;
  /** Its active elements and incidents. */
  waitsAt: string[];
  facts: Fact[];
  /** What is wrong with its history, if anything. */
  damage?: string;
  isUnreadable?: true;
}

export interface Observation {
  /** When the reading began. */
  at: number;
  runs: Run[];
}

const COUNTED = ['JobCompleted', 'MessageReceived', 'TimerFired'];
const READERS = 48;
const PAGE = 1000;

const factOf = ({ type, elementId, at, variables }: HistoryEvent): Fact => ({
  type,
  elementId,
  at: Date.parse(at),
  tokens: tokensIn((variables ?? {}) as Record<string, unknown>),
});

async function readRun(millrace: Millrace, found: FoundWorkflow): Promise<Run> {
  const { workflowId, executionId, status, outcome, workflowType } = found;
  const isChild = workflowType !== 'saga';
  const run: Run = { saga: workflowId, isChild, executionId, status, outcome, tokens: {}, waitsAt: [], facts: [] };
  try {
    const workflow = await millrace.get(workflowId, { executionId });
    run.saga = workflow.parent?.workflowId ?? workflowId;
    run.status = workflow.status;
    run.outcome = workflow.outcome;
    run.tokens = tokensIn(workflow.variables);
    run.waitsAt = [...workflow.active, ...workflow.incidents.map(({ code, message }) => `${code} (${message})`)];
    let number = 0;
    for await (const event of paginate((cursor) =>
      millrace.history(workflowId, { executionId, cursor, limit: PAGE }),
    )) {
      if (event.number !== ++number) run.damage ??= `its event ${number} has the number ${event.number}`;
      if (COUNTED.includes(event.type)) run.facts.push(factOf(event));
    }
  } catch (error) {
    if (!(error instanceof MillraceError) || ![404, 500].includes(error.status)) throw error;
    run.damage = `reading it gives ${error.status} ${error.code}`;
    run.isUnreadable = true;
  }
  return run;
}

export async function observe(millrace: Millrace): Promise<Observation> {
  const at = Date.now();
  const runs: Run[] = [];
  // A search finds each run of a workflow, so one that was started twice is here twice.
  const all = paginate((cursor) => millrace.search({ cursor, limit: PAGE }));
  const read = async () => {
    for await (const found of all) runs.push(await readRun(millrace, found));
  };
  await Promise.all(Array.from({ length: READERS }, read));
  return { at, runs };
}
