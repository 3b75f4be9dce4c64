import type { Millrace } from '@millrace/sdk';
import { CASES, type DemoCase, type Persona } from './cases.ts';

/** Calls the API as one of the demo's people, so that the history and the four-eyes rule know who did what. */
export interface Personas {
  /** A `Blob` is sent as a file, and anything else as JSON. */
  callAs<Answer>(persona: Persona, path: string, body: object): Promise<Answer>;
  end(): Promise<void>;
}

const HOUR_MS = 3_600_000;

async function start(personas: Personas, { workflowType, by, variables, receipt, comment }: DemoCase): Promise<string> {
  const { key, workflowId } = await personas.callAs<{ key: string; workflowId: string }>(by, '/requests', {
    workflowType,
    variables,
  });
  if (receipt) await personas.callAs(by, `/inbox/${key}/attachments?name=${receipt.name}`, new Blob([receipt.text]));
  if (comment) await personas.callAs(by, `/inbox/${key}/comments`, { text: comment });
  return workflowId;
}

async function play(millrace: Millrace, personas: Personas, demoCase: DemoCase): Promise<void> {
  const { claimedBy, dueInHours, decision } = demoCase;
  const workflowId = await start(personas, demoCase);
  const [task] = (await millrace.searchTasks({ workflowId })).items;
  if (!task) throw new Error(`The demo's case ${workflowId} has no task.`);
  const path = `/tasks/${task.key}`;
  if (claimedBy) await personas.callAs(claimedBy, `${path}/claim`, {});
  if (dueInHours !== undefined) {
    const dueAt = new Date(Date.parse(task.createdAt) + dueInHours * HOUR_MS).toISOString();
    await personas.callAs('operator', `${path}/schedule`, { dueAt });
  }
  if (decision) {
    const { by, ...variables } = decision;
    await personas.callAs(by, `${path}/complete`, { variables, revision: task.revision });
  }
}

export async function seedInboxes(millrace: Millrace, personas: Personas): Promise<void> {
  for (const demoCase of CASES) await play(millrace, personas, demoCase);
  await personas.end();
}
