import { readResources } from '@millrace/engine';
import type { Problem } from '@millrace/xml';

export interface Checked {
  name: string;
  content: string;
}

/** What a deployment of exactly these files would report, for each of them. */
export const check = (files: Checked[], now: number): Problem[][] =>
  readResources(files, now).map(({ problems }) => problems);
