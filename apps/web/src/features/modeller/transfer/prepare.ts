import { kindOf } from '../workspace/files.ts';
import { readImport, type Incoming, type Reading, type Source } from './read-import.ts';

export { planImport } from './plan-import.ts';

export type Prepared = Reading & { laidOut: string[] };

async function laidOutContent({ name, content }: Incoming): Promise<string> {
  if (kindOf(name) !== 'bpmn' || /<(?:[\w.-]+:)?BPMNShape\b/.test(content)) return content;
  return (await import('../diagram/reading/read-diagram.ts')).withLayout(content);
}

export async function prepareImport(sources: readonly Source[]): Promise<Prepared> {
  const { files, leftOut } = await readImport(sources);
  const laidOut: string[] = [];
  for (const file of files) {
    const content = await laidOutContent(file);
    if (content === file.content) continue;
    file.content = content;
    laidOut.push(file.name);
  }
  return { files, leftOut, laidOut };
}
