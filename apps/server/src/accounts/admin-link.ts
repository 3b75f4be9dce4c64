import { routes, type SignInLink } from '@millrace/api';
import { readOrigin } from '../access/config.ts';
import type { Namespace } from '../access/namespace.ts';
import type { Database } from '../database/database.ts';
import { DataFolderLockedError } from '../database/embedded/errors.ts';
import { openDatabase, type DatabaseOptions } from '../database/open.ts';
import { statement } from '../database/sql.ts';
import { readLimits } from '../limits.ts';
import { SetupError } from '../setup-error.ts';
import { lockAccounts } from './accounts.sql.ts';
import { auditUser } from './audit.ts';
import { restoreAdministrator } from './first-access.ts';
import { makeLink } from './links.ts';

export interface AdminLinkOptions extends DatabaseOptions {
  namespace: string;
  username: string;
  /** Where people reach the web app. */
  url: string;
}

const NAMESPACE = statement<Namespace & { now: Date }>(
  'SELECT id, name, partitions, now() FROM namespace WHERE name = $1',
);

/** No username has a colon. */
const COMMAND = { id: 'command:admin-link', name: 'millrace admin-link' };

async function open(options: DatabaseOptions): Promise<Database> {
  try {
    return await openDatabase(options, { migrate: false, connections: 1 });
  } catch (error) {
    if (!(error instanceof SetupError && error.cause instanceof DataFolderLockedError)) throw error;
    throw new SetupError(
      `A running server has the embedded database in ${error.cause.dataDir} to itself. Stop it, run this command ` +
        'again, and start it before you open the link.',
    );
  }
}

function readUsername(text: string): string {
  const { data, error } = routes.createUser.body.shape.username.safeParse(text);
  if (error) throw new SetupError(`${JSON.stringify(text)} cannot be a username. ${error.issues[0]?.message}.`);
  return data;
}

/** Mends a lost login: whoever can open the database is trusted as an administrator. */
export async function makeAdminLink(options: AdminLinkOptions): Promise<SignInLink & { username: string }> {
  const [username, origin] = [readUsername(options.username), readOrigin(options.url, '--url')];
  const lifeMs = readLimits(process.env).signInLinkMs;
  const database = await open(options);
  try {
    return await database.transaction(async (sql) => {
      const [namespace] = await sql.run(NAMESPACE, options.namespace);
      if (!namespace) throw new SetupError(`There is no namespace "${options.namespace}". Check --namespace.`);
      await lockAccounts(sql, namespace.id);
      if (!(await restoreAdministrator(sql, namespace.id, username))) {
        throw new SetupError(`"${username}" belongs to the demo, and cannot have a link. Name someone else.`);
      }
      const author = { namespace, principal: COMMAND };
      await auditUser(sql, author, namespace.now.getTime(), 'user.link', username, { madeAdministrator: true });
      return { username, ...(await makeLink(sql, { namespace, username, origin, lifeMs })) };
    });
  } finally {
    await database.close();
  }
}
