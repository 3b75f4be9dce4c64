import type { SearchField } from '@millrace/sdk';
import type { Command } from 'commander';
import { connect } from '../connect.ts';
import { jsonOption } from '../options.ts';
import { columns, printData, type OutputOptions } from '../output.ts';

const LANGUAGE = `
A filter reads like the WHERE of SQL: =, !=, <, <=, >, >=, IN, BETWEEN, STARTS_WITH and IS NULL, joined by
AND, OR, NOT and parentheses. Text goes in single quotes. A list matches if any of its members does.

  millrace list --filter "activeElement = 'charge' AND startTime < NOW() - '2h'"`;

const KINDS = { single: '', list: 'a list', attribute: 'a search attribute' };

const rowOf = ({ name, type, kind, choices }: SearchField): string[] => [
  name,
  type,
  [KINDS[kind], choices?.join(', ')].filter(Boolean).join(': '),
];

async function fields(options: OutputOptions): Promise<void> {
  const list = await connect().listSearchFields();
  printData(list, options, ({ items }) => columns([['FIELD', 'TYPE', 'IS'], ...items.map(rowOf)]));
}

export function addFields(program: Command): void {
  program
    .command('fields')
    .description('list the fields and search attributes that a filter can use')
    .addOption(jsonOption())
    .addHelpText('after', LANGUAGE)
    .action(fields);
}
