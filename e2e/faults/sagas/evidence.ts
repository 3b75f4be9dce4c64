import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT } from '../../../scripts/workspaces.mjs';
import type { FaultyDatabase } from './database.ts';
import type { Blow } from './havoc.ts';
import { linesOf } from './log.ts';
import type { FaultyNode } from './node.ts';
import type { Report } from './report.ts';

interface Evidence {
  /** Absent if the run broke off. */
  report: Report | undefined;
  blows: Blow[];
  nodes: FaultyNode[];
  database: FaultyDatabase | undefined;
}

const asLines = (items: object[] = []) => items.map((item) => `${JSON.stringify(item)}\n`).join('');

/** A run's timing cannot be repeated, so all that it saw is kept. Gives the folder. */
export async function keepEvidence({ report, blows, nodes, database }: Evidence): Promise<string> {
  await mkdir(join(ROOT, '.cache'), { recursive: true });
  const folder = await mkdtemp(join(ROOT, '.cache', 'faults-'));
  const files = {
    'findings.jsonl': asLines(report?.findings),
    'faults.jsonl': asLines(blows),
    'clients.jsonl': asLines(report?.logs),
    'instances.jsonl': asLines(report?.runs),
    'postgres.log': (await database?.readLog()) ?? '',
    ...Object.fromEntries(nodes.map(({ program }, index) => [`node-${index}.log`, program.output])),
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
  return folder;
}

export function summarise({ acknowledged, findings, logs, longestPause }: Report, blows: Blow[]): string {
  const attempts = linesOf(logs, 'completing');
  const repeats = attempts.length - new Set(attempts.map(({ operationKey }) => operationKey)).size;
  const seconds = Math.round(((logs.at(-1)?.at ?? 0) - (logs[0]?.at ?? 0)) / 1000);
  const kinds = findings.map(({ kind }) => kind);
  const counts = [...new Set(kinds)].map((kind) => `${kinds.filter((one) => one === kind).length} ${kind}`);
  return [
    `${blows.length} faults in ${seconds} s. The longest pause was ${longestPause.ms} ms.`,
    `Acknowledged: ${acknowledged.starts} starts, ${acknowledged.messages} messages, ${acknowledged.completions} completions.`,
    `Jobs ran again ${repeats} times, and ${linesOf(logs, 'refused').length} late answers were refused.`,
    `Findings: ${counts.join(', ') || 'none'}.`,
  ].join('\n');
}
