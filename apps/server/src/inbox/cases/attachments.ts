import type { Attachment, Page, ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { statement, type Sql } from '../../database/sql.ts';
import { ApiError, conflict, unknownKey } from '../../http/api-error.ts';
import type { Call } from '../../http/endpoint.ts';
import { decode, decodeBytes, encode, encodeBytes } from '../../storage/codec.ts';
import { isKey } from '../../storage/keys.ts';
import { must } from '../../support/collections.ts';
import {
  CONTRIBUTION_COLUMNS,
  contributionOf,
  Contributions,
  IN_SIGHT,
  kindOf,
  type ContributionRow,
  type Thread,
} from './contributions.ts';

interface AttachmentRow extends ContributionRow {
  name: Buffer;
  bytes: number;
  was_opened: boolean;
}

export interface AttachedFile {
  name: string;
  content: Buffer;
}

const ATTACHMENTS = kindOf('attachment', 100);

const LISTED = 'id, is_shared, author, author_name, created_at, name, bytes, was_opened';
const LIST = statement<AttachmentRow>(`SELECT ${LISTED} FROM attachment WHERE ${IN_SIGHT} ORDER BY id`);
const LOCK = statement<AttachmentRow>(`SELECT ${LISTED} FROM attachment WHERE ${IN_SIGHT} AND id = $5 FOR UPDATE`);
const ADD = statement<AttachmentRow>(`
  INSERT INTO attachment (${CONTRIBUTION_COLUMNS}, name, bytes, content)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) RETURNING ${LISTED}`);
const CONTENT = statement<{ content: Buffer }>('SELECT content FROM attachment WHERE partition = $1 AND id = $2');
const MARK_OPENED = statement('UPDATE attachment SET was_opened = true WHERE partition = $1 AND id = $2');
const REMOVE = statement('DELETE FROM attachment WHERE partition = $1 AND id = $2');

/** Without folders, and without the characters that make "fdp.exe" read as "exe.pdf". */
const fileNameOf = (given: string): string =>
  (given.split(/[\\/]/).at(-1) ?? '').replaceAll(/[\p{Cc}\p{Bidi_Control}]/gu, '').trim() || 'file';

const attachmentOf = (row: AttachmentRow, username: string): Attachment => ({
  ...contributionOf(row),
  name: decode('value', row.name),
  bytes: row.bytes,
  canRemove: row.author === username && !row.was_opened,
});

async function lock(sql: Sql, { scope }: Thread, id: string): Promise<AttachmentRow> {
  const [row] = isKey(id) ? await sql.run(LOCK, ...scope, id) : [];
  if (row) return row;
  throw unknownKey('attachment');
}

@Injectable()
export class Attachments {
  constructor(private readonly contributions: Contributions) {}

  async list(call: Call<'listAttachments'>): Promise<Page<Attachment>> {
    const rows = await this.contributions.read(call, (sql, { scope }) => sql.run(LIST, ...scope));
    return { items: rows.map((row) => attachmentOf(row, call.principal.id)), next: null };
  }

  add(call: Call<'addAttachment'>): Promise<Attachment> {
    const { query, upload, principal } = call;
    const file = [encode('value', fileNameOf(query.name)), upload.length, encodeBytes('file', upload)];
    return this.contributions.add(call, ATTACHMENTS, query.shared === 'true', async (sql, values) =>
      attachmentOf(must((await sql.run(ADD, ...values, ...file))[0], 'new attachment'), principal.id),
    );
  }

  open(call: Call<'downloadAttachment'>): Promise<AttachedFile> {
    return this.contributions.read(call, async (sql, thread) => {
      const [partition] = thread.scope;
      const row = await lock(sql, thread, call.query.id);
      if (!row.was_opened && row.author !== call.principal.id) await sql.run(MARK_OPENED, partition, row.id);
      const { content } = must((await sql.run(CONTENT, partition, row.id))[0], 'attachment');
      return { name: decode('value', row.name), content: decodeBytes('file', content) };
    });
  }

  async remove(call: Call<'removeAttachment'>): Promise<ResponseOf<'removeAttachment'>> {
    await this.contributions.change(call, async (sql, thread) => {
      const row = await lock(sql, thread, call.body.id);
      if (row.author !== call.principal.id) {
        throw new ApiError(403, 'FORBIDDEN', `Only ${row.author_name}, who attached this file, may remove it.`);
      }
      if (row.was_opened) {
        const detail =
          'Someone has opened this file, and may have decided on it, so it stays. Attach the right one too.';
        throw conflict('ATTACHMENT_IN_USE', detail);
      }
      await sql.run(REMOVE, thread.scope[0], row.id);
      return { shared: row.is_shared };
    });
    return {};
  }
}
