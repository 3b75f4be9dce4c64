import { Command } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { addAdministration } from './commands/administration.ts';
import { addAlerts } from './commands/alerts.ts';
import { addAudit } from './commands/audit.ts';
import { addBackup } from './commands/backup.ts';
import { addBulk } from './commands/bulk.ts';
import { addCauses } from './commands/causes.ts';
import { addChecks } from './commands/checks.ts';
import { addControl } from './commands/control.ts';
import { addDb } from './commands/db.ts';
import { addDefinitions } from './commands/definitions.ts';
import { addFields } from './commands/fields.ts';
import { addHistory } from './commands/history.ts';
import { addInspect } from './commands/inspect.ts';
import { addLedger } from './commands/ledger.ts';
import { addList } from './commands/list.ts';
import { addMend } from './commands/mend.ts';
import { addMessages } from './commands/messages.ts';
import { addMigrate } from './commands/migrate.ts';
import { addOverview } from './commands/overview.ts';
import { addQueues } from './commands/queues.ts';
import { addReleases } from './commands/releases.ts';
import { addServer } from './commands/server.ts';
import { addUnmatched } from './commands/unmatched.ts';
import { addViews } from './commands/views.ts';
import { addWaits } from './commands/waits.ts';
import { addWorkflows } from './commands/workflows.ts';
import { warn } from './output.ts';

const EPILOGUE = `
Commands that call a server read MILLRACE_URL (default http://127.0.0.1:8080), MILLRACE_API_KEY
and MILLRACE_NAMESPACE (default "default"). MILLRACE_URL may list several nodes, with commas between.

Exit status: 0 done, 1 the check or the request failed, 2 wrong usage.`;

export function createProgram(): Command {
  const program = new Command('millrace')
    .description('An open BPMN process engine on PostgreSQL')
    .version(manifest.version)
    // Leaves `--version` after a command to that command.
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text) => warn(...text.trimEnd().split('\n')) })
    .showHelpAfterError('Add --help to see the usage.')
    .addHelpText('after', EPILOGUE);

  addServer(program.commandsGroup('Run a server:'));
  addBackup(program);
  addDb(program);
  addChecks(program.commandsGroup('Check files, with no server:'));
  addDefinitions(program.commandsGroup('Processes and decisions:'));
  addReleases(program);
  addOverview(program);
  program.commandsGroup('Workflows:');
  for (const add of [
    addWorkflows,
    addControl,
    addMend,
    addMigrate,
    addHistory,
    addInspect,
    addList,
    addFields,
    addViews,
    addMessages,
    addUnmatched,
  ])
    add(program);
  program.commandsGroup('Tasks, jobs, incidents and effects:');
  for (const add of [addWaits, addCauses, addLedger, addAlerts]) add(program);
  addBulk(program.commandsGroup('Many instances at once:'));
  addQueues(program.commandsGroup('Queues and workers:'));
  addAdministration(program.commandsGroup('Administration:'));
  addAudit(program);
  return program.commandsGroup('Help:').helpCommand('help [command]', 'show the usage of a command');
}
