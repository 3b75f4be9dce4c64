import type { Comment, Page } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { statement } from '../../database/sql.ts';
import type { Call } from '../../http/endpoint.ts';
import { decode, encode } from '../../storage/codec.ts';
import { must } from '../../support/collections.ts';
import {
  CONTRIBUTION_COLUMNS,
  contributionOf,
  Contributions,
  IN_SIGHT,
  kindOf,
  type ContributionRow,
} from './contributions.ts';

type CommentRow = ContributionRow & { body: Buffer };

const COMMENTS = kindOf('comment', 1000);

const LIST = statement<CommentRow>(`SELECT * FROM comment WHERE ${IN_SIGHT} ORDER BY id`);
const ADD = statement<CommentRow>(
  `INSERT INTO comment (${CONTRIBUTION_COLUMNS}, body) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING *`,
);

const commentOf = (row: CommentRow): Comment => ({ ...contributionOf(row), text: decode('value', row.body) });

@Injectable()
export class Comments {
  constructor(private readonly contributions: Contributions) {}

  async list(call: Call<'listComments'>): Promise<Page<Comment>> {
    const rows = await this.contributions.read(call, (sql, { scope }) => sql.run(LIST, ...scope));
    return { items: rows.map(commentOf), next: null };
  }

  add(call: Call<'addComment'>): Promise<Comment> {
    const { text, shared = false } = call.body;
    return this.contributions.add(call, COMMENTS, shared, async (sql, values) =>
      commentOf(must((await sql.run(ADD, ...values, encode('value', text)))[0], 'new comment')),
    );
  }
}
