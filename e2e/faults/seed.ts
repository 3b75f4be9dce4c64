import { createHash, randomUUID } from 'node:crypto';

/** FAULT_SEED repeats a run's choices. */
export const SEED = process.env.FAULT_SEED ?? randomUUID();

/** A number from 0 up to `below`, which the seed and the question decide. */
export const draw = (question: string, below: number) =>
  createHash('sha256').update(`${SEED} ${question}`).digest().readUInt32BE() % below;
