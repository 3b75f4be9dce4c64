import { Injectable } from '@nestjs/common';
import { statement, type Sql } from '../database/sql.ts';
import { makeKey } from './keys.ts';

/** The increment of the sequences. */
const BLOCK = 256;

const NEXT_BLOCK = statement<{ first: string }>(`SELECT nextval(('key_block_' || $1::text)::regclass) AS first`);

/** Hands out keys from blocks, so that no commit touches a shared counter. */
@Injectable()
export class KeySource {
  private readonly blocks = new Map<number, { next: number; end: number }>();

  async next(sql: Sql, partition: number): Promise<string> {
    let block = this.blocks.get(partition);
    if (!block || block.next === block.end) {
      const [row] = await sql.run(NEXT_BLOCK, partition);
      block = { next: Number(row?.first), end: Number(row?.first) + BLOCK };
      this.blocks.set(partition, block);
    }
    return makeKey(block.next++, partition);
  }

  /** A block that was taken in a failed transaction may be given out again after a crash of the database. */
  forget(partition: number): void {
    this.blocks.delete(partition);
  }

  forgetAll(): void {
    this.blocks.clear();
  }
}
