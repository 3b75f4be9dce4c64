import type { Problem } from '@millrace/sdk';

/** In the form that editors turn into a link: `order.bpmn:12: error: … [NO_JOB_TYPE]`. */
export function describeProblem(file: string | undefined, { line, severity, message, code }: Problem): string {
  const place = file === undefined ? '' : line === undefined ? `${file}: ` : `${file}:${line}: `;
  return `${place}${severity}: ${message} [${code}]`;
}
