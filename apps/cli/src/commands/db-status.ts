import type { HostStatus } from '@millrace/server';
import type { Command } from 'commander';
import { FAILED } from '../failure.ts';
import { jsonOption } from '../options.ts';
import { counted, printData, warn, type OutputOptions } from '../output.ts';
import { withServerCode } from '../serve/server-code.ts';

const HELP = `
It asks every host in DATABASE_URL, and changes nothing.
It exits 1 unless all of them answer, and at most one takes writes.`;

function describeHost(status: HostStatus): string[] {
  if (status.role === 'unknown') return [`${status.host}: unknown`, `  ${status.problem}`];
  const { host, role, epoch, installation, epochBeganAt, takesWrites, isReceiving, lastReplayedAt, standbys } = status;
  const ofStandby = [
    `  ${isReceiving ? 'receiving' : 'not receiving'} from its primary`,
    `  last commit replayed: ${lastReplayedAt?.toISOString() ?? 'none since it was started'}`,
  ];
  const ofPrimary = standbys.map(({ name, isConnected, lagBytes }) => {
    const lag = lagBytes === null ? 'its position is unknown' : `${counted(lagBytes, 'byte')} behind`;
    return `  standby ${name}: ${isConnected ? 'connected' : 'not connected'}, ${lag}`;
  });
  return [
    `${host}: ${role}${role === 'primary' && !takesWrites ? ', read-only' : ''}`,
    `  epoch ${epoch} since ${epochBeganAt.toISOString()}, installation ${installation}`,
    ...(role === 'standby' ? ofStandby : ofPrimary),
  ];
}

async function showStatus(options: OutputOptions): Promise<void> {
  const hosts = await withServerCode(({ readHostStatus }) => readHostStatus(process.env.DATABASE_URL));
  printData({ hosts }, options, () => hosts.flatMap(describeHost));
  const writable = hosts.filter((status) => status.role === 'primary' && status.takesWrites);
  if (writable.length > 1) {
    warn(`error: ${writable.length} hosts take writes. Stop those that were replaced: they have the lower epoch.`);
  }
  if (writable.length > 1 || hosts.some(({ role }) => role === 'unknown')) process.exitCode = FAILED;
}

export function addDbStatus(db: Command): void {
  db.command('status')
    .description("show each host's role and epoch, and how far its standbys are behind")
    .addOption(jsonOption())
    .addHelpText('after', HELP)
    .action(showStatus);
}
