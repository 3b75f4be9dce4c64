import type { Problem } from './problem.ts';

/** A file that cannot be read as XML at all. */
export class XmlError extends Error {
  override readonly name = 'XmlError';
  readonly problem: Problem;

  constructor(code: string, message: string, line?: number) {
    super(message);
    this.problem = { severity: 'error', code, message, ...(line === undefined ? {} : { line }) };
  }
}
