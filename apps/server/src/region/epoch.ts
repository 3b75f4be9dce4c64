/** One stretch of an installation's life in which nothing acknowledged was lost. A promotion or a restore ends it. */
export interface Epoch {
  /** The installation's. */
  id: string;
  epoch: number;
}

/** What its column can hold. */
export const MAX_EPOCH = 2 ** 31 - 1;

export const READ_EPOCH = 'SELECT id, epoch FROM installation WHERE single';
