import type { NearSubscription } from '@millrace/sdk';
import type { Command } from 'commander';
import { connect } from '../connect.ts';
import { notEmpty } from '../options.ts';
import { printList, withPaging, type PagingOptions } from '../paging.ts';

/** Quotes show the spaces that are often the whole difference. */
const quoted = (text: string): string => JSON.stringify(text);

function describeNear({ workflowId, name, correlationKey, differsIn, since }: NearSubscription): string {
  const what = {
    key: `the key ${quoted(correlationKey)}`,
    name: `the name ${quoted(name)}`,
    both: `${quoted(name)} with the key ${quoted(correlationKey)}`,
    nothing: `just this, since ${since}`,
  };
  return `${workflowId} waits for ${what[differsIn]}`;
}

async function unmatched(options: PagingOptions & { name?: string; key?: string }): Promise<void> {
  const millrace = connect();
  const selection = { name: options.name, correlationKey: options.key };
  await printList((paging) => millrace.searchUnmatchedMessages({ ...selection, ...paging }), options, {
    none: 'No unmatched message was found.',
    columns: {
      PUBLISHED: ({ publishedAt }) => publishedAt,
      NAME: ({ name }) => quoted(name),
      KEY: ({ correlationKey }) => quoted(correlationKey),
      'BUFFERED UNTIL': ({ buffered, expiresAt }) => (buffered ? expiresAt : ''),
      NEAREST: ({ nearest }) => nearest.slice(0, 2).map(describeNear).join('; '),
    },
  });
}

export function addUnmatched(program: Command): void {
  const command = program
    .command('unmatched')
    .description('list messages that matched nothing, and what they nearly matched')
    .option('--name <message>', 'only those with this name', notEmpty)
    .option('--key <correlationKey>', 'only those with this key');
  withPaging(command).action(unmatched);
}
