import type { MutationOptions } from '@millrace/sdk';
import type { Command } from 'commander';
import { connect } from '../connect.ts';
import { Failure } from '../failure.ts';
import { idempotencyOption, jsonOption, notEmpty, reasonOption, wholeNumber } from '../options.ts';
import { printData, type OutputOptions } from '../output.ts';
import { printList, withPaging, type PagingOptions } from '../paging.ts';
import { describeOperation } from './describe-operation.ts';

function causes(options: PagingOptions & { process?: string }): Promise<void> {
  const millrace = connect();
  return printList((paging) => millrace.searchIncidentGroups({ workflowType: options.process, ...paging }), options, {
    none: 'No open incident was found.',
    columns: {
      CAUSE: ({ cause }) => cause,
      INSTANCES: ({ instances }) => instances,
      PROCESS: ({ workflowType }) => workflowType,
      ELEMENT: ({ elementId }) => elementId,
      SINCE: ({ firstAt }) => firstAt,
      'LATEST MESSAGE': ({ message }) => message,
    },
  });
}

async function retry(
  cause: string,
  options: OutputOptions & MutationOptions & { reason: string; rate?: number },
): Promise<void> {
  const { reason, rate, idempotencyKey } = options;
  const millrace = connect();
  const [incident] = (await millrace.searchIncidents({ cause, limit: 1 })).items;
  if (!incident) throw new Failure(`No open incident has the cause ${cause}. \`millrace causes\` lists those that do.`);
  const action = { type: 'resolve', action: 'retry', elementId: incident.elementId, cause } as const;
  const proposal = { filter: `incidentCause = '${incident.cause}'`, action, reason, rate };
  printData(await millrace.proposeOperation(proposal, { idempotencyKey }), options, describeOperation);
}

export function addCauses(program: Command): void {
  const list = program
    .command('causes')
    .description('count open incidents by cause, the largest group first')
    .option('--process <id>', 'only those of this process', notEmpty);
  withPaging(list).action(causes);

  program
    .command('retry-cause')
    .description('propose a bulk operation that retries every incident of one cause')
    .argument('<cause>', 'as `millrace causes` lists it', notEmpty)
    .addOption(reasonOption())
    .option('--rate <count>', 'the most instances a second (default: 100)', wholeNumber(1, 10_000))
    .addOption(idempotencyOption())
    .addOption(jsonOption())
    .action(retry);
}
