import type { AuditSelection } from '@millrace/api';
import { Option, type Command } from 'commander';
import { connect } from '../connect.ts';
import { printFile } from '../download.ts';
import { notEmpty } from '../options.ts';
import { printList, withPaging, type PagingOptions } from '../paging.ts';

type AuditOptions = AuditSelection & PagingOptions & { csv?: boolean };

async function audit(options: AuditOptions): Promise<void> {
  const { by, action, subject, text, from, until } = options;
  const selection = { by, action, subject, text, from, until };
  const millrace = connect();
  if (options.csv) return printFile(await millrace.exportAudit(selection));
  return printList((paging) => millrace.searchAudit({ ...selection, ...paging }), options, {
    none: 'No entry of the audit log matches.',
    columns: {
      AT: (entry) => entry.at,
      BY: (entry) => entry.by.name,
      ACTION: (entry) => entry.action,
      SUBJECT: (entry) => entry.subject.id,
      REASON: (entry) => entry.reason ?? '',
    },
    details: ({ details }) => (Object.keys(details).length === 0 ? [] : [JSON.stringify(details)]),
  });
}

export function addAudit(program: Command): void {
  withPaging(program.command('audit').description('list what operators and administrators have done, newest first'))
    .option('--by <who>', 'only what this username or key:ID did', notEmpty)
    .option('--action <action>', 'only this action (instance.cancel), or kind of action (instance)', notEmpty)
    .option('--subject <id>', 'only what was done to this workflow, process, operation or user', notEmpty)
    .option('--text <text>', 'only entries with this in the reason, the subject or the name', notEmpty)
    .option('--from <time>', 'only entries from this time on', notEmpty)
    .option('--until <time>', 'only entries before this time', notEmpty)
    .addOption(new Option('--csv', 'print all that match, as CSV').conflicts(['json', 'limit', 'cursor']))
    .action(audit);
}
