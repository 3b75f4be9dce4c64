import type { Problem } from '@millrace/xml';
import { check, type Checked } from './check.ts';

export type Answer = { problems: Problem[][] } | { failure: string };

function answerTo(files: Checked[]): Answer {
  try {
    return { problems: check(files, Date.now()) };
  } catch (error) {
    return { failure: String(error) };
  }
}

addEventListener('message', ({ data }: MessageEvent<Checked[]>) => postMessage(answerTo(data)));
