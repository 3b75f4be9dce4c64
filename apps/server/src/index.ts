/**
 * The Millrace server.
 *
 *     const server = await startServer({ host: '127.0.0.1', port: 8080, dataDir: '.millrace' });
 *     console.log(server.url, server.firstKey);
 *     await server.close();
 *
 * To follow a request, start at a feature's controller, and go on to `write-path/writer.ts`.
 */
export { makeAdminLink, type AdminLinkOptions } from './accounts/admin-link.ts';
export { exportDatabase, importDatabase, markRestored } from './backup/commands.ts';
export { checkExport, type Progress } from './backup/export-file.ts';
export type { Imported } from './backup/import.ts';
export type { ExportSummary } from './backup/manifest.ts';
export { distributeDatabase, type Distribution } from './database/citus/distribute.ts';
export { openEmbedded } from './database/embedded/index.ts';
export { readHostStatus, type HostStatus } from './region/host-status.ts';
export { promoteDatabase, type PromoteOptions, type Promotion } from './region/promote.ts';
export { SetupError } from './setup-error.ts';
export { startServer, type RunningServer, type ServerOptions } from './start-server.ts';
export { repairDatabase, type Repair } from './verify/repair.ts';
export { verifyDatabase, type Difference, type Verification } from './verify/verify.ts';
