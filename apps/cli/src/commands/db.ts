import type { Command } from 'commander';
import { addDbRestore } from './backup.ts';
import { addDbDistribute } from './db-distribute.ts';
import { addDbPromote } from './db-promote.ts';
import { addDbStatus } from './db-status.ts';

const SUBCOMMANDS = [addDbStatus, addDbPromote, addDbDistribute, addDbRestore];

export function addDb(program: Command): void {
  const db = program.command('db').description('look after the database');
  for (const add of SUBCOMMANDS) add(db);
}
