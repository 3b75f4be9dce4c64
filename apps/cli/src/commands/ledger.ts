import type { Effect, Notice } from '@millrace/sdk';
import { Option, type Command } from 'commander';
import { connect } from '../connect.ts';
import { allOf, notEmpty } from '../options.ts';
import { columns } from '../output.ts';
import { printList } from '../paging.ts';
import { addSearch, where, type SearchOptions } from './waits.ts';

const ROLES = allOf<Effect['role']>({ compensable: true, pivot: true, retryable: true });
const REASONS = allOf<Notice['reason']>({ reminder: true, effectsStanding: true });
const STATES = allOf<Effect['state']>({
  intended: true,
  submitted: true,
  applied: true,
  partial: true,
  absent: true,
  unknown: true,
  compensated: true,
});

interface LedgerOptions extends SearchOptions {
  type?: string;
}

interface EffectOptions extends LedgerOptions, Partial<Pick<Effect, 'role' | 'operationKey'>> {
  state?: Effect['state'][];
}

async function effects(options: EffectOptions): Promise<void> {
  const millrace = connect();
  const { type: workflowType, role, operationKey } = options;
  const state = options.state && [...new Set(options.state)];
  const selection = { ...where(options), workflowType, role, operationKey, state };
  await printList((paging) => millrace.searchEffects({ ...selection, ...paging }), options, {
    none: 'No effect was found.',
    columns: {
      WORKFLOW: (effect) => effect.workflowId,
      ELEMENT: (effect) => effect.elementId,
      ROLE: (effect) => effect.role,
      STATE: (effect) => effect.state,
      UPDATED: (effect) => effect.updatedAt,
      'OPERATION KEY': (effect) => effect.operationKey,
      RECEIPT: ({ receipt }) => (receipt === null ? '' : JSON.stringify(receipt)),
    },
  });
}

async function notices(options: LedgerOptions & Partial<Pick<Notice, 'owner' | 'reason'>>): Promise<void> {
  const millrace = connect();
  const selection = { ...where(options), workflowType: options.type, owner: options.owner, reason: options.reason };
  await printList((paging) => millrace.searchNotices({ ...selection, ...paging }), options, {
    none: 'No notice was found.',
    columns: {
      TIME: ({ createdAt }) => createdAt,
      WORKFLOW: ({ workflowId }) => workflowId,
      OWNER: ({ owner }) => owner,
      REASON: ({ reason }) => reason,
      MESSAGE: ({ message }) => message,
    },
    details: (notice) =>
      columns(notice.effects.map(({ elementId, state, operationKey }) => [elementId, state, operationKey])),
  });
}

export function addLedger(program: Command): void {
  const add = (name: string, description: string): Command =>
    addSearch(program, name, description).option('--type <process>', 'only those of this process', notEmpty);

  add('effects', 'list what tasks have done to other systems, oldest first')
    .addOption(new Option('--state <state...>', 'only those in one of these states').choices(STATES))
    .addOption(new Option('--role <role>', 'only those with this role').choices(ROLES))
    .option('--operation-key <key>', 'only those with this operation key', notEmpty)
    .action(effects);

  add('notices', 'list reminders to owners, and effects left standing, oldest first')
    .option('--owner <group>', 'only those to this owner', notEmpty)
    .addOption(new Option('--reason <reason>', 'only those of this kind').choices(REASONS))
    .action(notices);
}
