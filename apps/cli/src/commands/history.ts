import type { HistoryEvent } from '@millrace/sdk';
import type { Command } from 'commander';
import { connect } from '../connect.ts';
import { jsonOption } from '../options.ts';
import type { OutputOptions } from '../output.ts';
import { printList } from '../paging.ts';

const IN_COLUMNS = ['number', 'at', 'type', 'elementId', 'command'];
/** These would crowd out the story. `--json` has them all. */
const BOOKKEEPING = ['activation', 'scope', 'serial', 'from', 'identity', 'path', 'plan', 'record', 'target', 'steps'];
const WIRING = ['of', 'tracked', 'asksAbout', 'kept', 'since', 'position', 'inside', 'origin'];
const FINE_PRINT = ['retry', 'operationKey', 'compensates', 'leasedAt', 'stack'];
const LEFT_OUT = new Set([...IN_COLUMNS, ...BOOKKEEPING, ...WIRING, ...FINE_PRINT]);

/** In a failure, `effect` is the worker's word. Elsewhere it is a place in the ledger. */
const isLedgerNumber = (name: string, value: unknown): boolean => name === 'effect' && typeof value === 'number';

function describeValue(name: string, value: unknown): string {
  if (name === 'effects' && Array.isArray(value)) return JSON.stringify(value, ['elementId', 'state']);
  const time = name.endsWith('At') && typeof value === 'number' ? new Date(value).toJSON() : undefined;
  return time ?? JSON.stringify(value);
}

/** The sender and the reason belong to a command, so they are shown on the first of its events only. */
export function describeDetails(event: HistoryEvent, before: HistoryEvent | undefined): string {
  const { by, reason } = event.command;
  const isSameCommand = before?.at === event.at && before.command.reason === reason;
  return Object.entries({ ...event, ...(reason !== undefined && !isSameCommand && { by, reason }) })
    .filter(([name, value]) => !LEFT_OUT.has(name) && !isLedgerNumber(name, value))
    .map(([name, value]) => `${name}=${describeValue(name, value)}`)
    .filter((detail) => !detail.endsWith('={}'))
    .join(' ');
}

async function history(workflowId: string, { json }: OutputOptions): Promise<void> {
  const millrace = connect();
  await printList(
    (paging) => millrace.history(workflowId, paging),
    { json, all: true },
    {
      none: 'It has no events.',
      columns: {
        '#': ({ number }) => number,
        TIME: ({ at }) => at,
        EVENT: ({ type }) => type,
        ELEMENT: ({ elementId }) => elementId ?? '',
        DETAILS: describeDetails,
      },
    },
  );
}

export function addHistory(program: Command): void {
  program
    .command('history')
    .description('print every event of a workflow, oldest first')
    .argument('<workflowId>')
    .addOption(jsonOption())
    .action(history);
}
