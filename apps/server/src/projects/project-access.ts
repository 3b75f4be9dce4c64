import type { Who } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import { conflict, notFound } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { whoOf } from '../inbox/actors.ts';
import { MODELLERS } from '../inbox/audience.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { isKey } from '../storage/keys.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';
import { Commits } from '../write-path/commits.ts';

export type ProjectCall = Pick<Call<'getProject'>, 'namespace' | 'principal' | 'id' | 'receipt'>;

export interface Stamped {
  author: string;
  author_name: string;
  at: Date;
}

export interface ProjectRow extends Stamped {
  id: string;
  name: string;
  revision: number;
  deleted_at: Date | null;
}

export type Stamp = [author: string, authorName: string, at: string];

/** A transaction that holds a project's lock. */
export interface Change {
  sql: Sql;
  project: ProjectRow;
  /** The project's, after this change. */
  revision: number;
  stamp: Stamp;
}

const FIND = statement<ProjectRow>('SELECT * FROM project WHERE namespace_id = $1 AND id = $2');
const LOCK = statement<ProjectRow>(`${FIND.text} FOR UPDATE`);
const COUNT_CHANGE = statement(
  'UPDATE project SET revision = $2, author = $3, author_name = $4, at = $5 WHERE id = $1',
);

export const authorOf = ({ author, author_name }: Stamped): Who => ({ id: author, name: author_name });

/** What is no key names no row. */
export const asKey = (id: string): string | null => (isKey(id) ? id : null);

function found([project]: ProjectRow[]): ProjectRow {
  if (project) return project;
  throw notFound('PROJECT_NOT_FOUND', 'There is no such project in this namespace. Choose one from the list.');
}

/** The one way to a project: it checks the namespace, makes changes take turns, and tells open pages of them. */
@Injectable()
export class ProjectAccess {
  constructor(
    private readonly database: Database,
    private readonly idempotency: Idempotency,
    private readonly commits: Commits,
    private readonly clock: Clock,
  ) {}

  read<Result>(call: ProjectCall, work: (sql: Sql, project: ProjectRow) => Promise<Result>): Promise<Result> {
    return this.database.snapshot(async (sql) =>
      work(sql, found(await sql.run(FIND, call.namespace.id, asKey(call.id)))),
    );
  }

  /** If `work` refuses, it must not have written. */
  async change<Result>(
    call: ProjectCall,
    work: (change: Change) => Promise<Result>,
    options?: { evenInBin: true },
  ): Promise<Result> {
    const result = await this.idempotency.once(call, (_, sql) => this.changeWithin(sql, call, work, options));
    this.announce(call);
    return result;
  }

  /** For a transaction of someone else's, who must `announce` the change after its commit. */
  async changeWithin<Result>(
    sql: Sql,
    call: ProjectCall,
    work: (change: Change) => Promise<Result>,
    options?: { evenInBin: true },
  ): Promise<Result> {
    const project = found(await sql.run(LOCK, call.namespace.id, asKey(call.id)));
    if (project.deleted_at && !options?.evenInBin) {
      throw conflict('PROJECT_DELETED', `"${project.name}" is in the bin. Take it out of the bin to change it.`);
    }
    const change = { sql, project, revision: project.revision + 1, stamp: this.stampOf(call) };
    const result = await work(change);
    await sql.run(COUNT_CHANGE, project.id, change.revision, ...change.stamp);
    return result;
  }

  stampOf({ principal }: ProjectCall): Stamp {
    const { id, name } = whoOf(principal);
    return [id, name, toRfc3339(this.clock.now())];
  }

  announce({ namespace, id }: Pick<ProjectCall, 'namespace' | 'id'>): void {
    this.commits.emit('inbox', [{ namespaceId: namespace.id, keys: [`project:${id}`], to: [MODELLERS], barred: [] }]);
  }
}
