import type { DeployedFile, Variables } from '@millrace/api';
import { buildProcesses, type Process } from '@millrace/bpmn';
import { parseXml } from '@millrace/xml';
import type { WorkspaceFile } from '../workspace/files.ts';
import { definitionsIn, readDeployed } from './deployed.ts';

export interface Startable {
  id: string;
  name: string;
  version: number;
  form: Variables | undefined;
  /** The diagram as it is deployed. */
  content: string;
}

export const processIn = ({ content }: DeployedFile, id: string): Process | undefined =>
  buildProcesses(parseXml(content)).find((process) => process.id === id);

async function startFormOf(process: Process | undefined): Promise<Variables | undefined> {
  const start = process?.root.startEvents.find(({ triggers }) => triggers.length === 0);
  if (!start?.form) return start?.embeddedForm;
  const [form] = await readDeployed([{ kind: 'form', id: start.form.id }]);
  return form && (JSON.parse(form.content) as Variables);
}

/** The latest deployed versions of a diagram's processes. */
export async function startablesOf(file: WorkspaceFile): Promise<Startable[]> {
  const deployed = await readDeployed(definitionsIn([file]));
  const all = deployed.flatMap((one) =>
    one.definitions.map(async ({ id, version }): Promise<Startable> => {
      const process = processIn(one, id);
      return { id, version, name: process?.name ?? id, form: await startFormOf(process), content: one.content };
    }),
  );
  return Promise.all(all);
}
