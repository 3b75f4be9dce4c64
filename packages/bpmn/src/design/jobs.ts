import type { FlowNode } from '../model/nodes.ts';
import type { JobDefinition, RetryPolicy } from '../model/values.ts';

/** The job that is a node's own work, as opposed to its listeners. */
export function jobOf(node: FlowNode): JobDefinition | undefined {
  if (node.kind === 'jobTask') return node.job;
  return 'results' in node ? node.results.find((result) => result.kind === 'message')?.job : undefined;
}

/** The sum of the pauses before that many retries, with no jitter taken off. */
export function totalBackOffMs(policy: RetryPolicy, retries: number): number {
  const { initialIntervalMs: first, coefficient, maxIntervalMs: longest } = policy;
  if (first === 0 || coefficient === 1) return first * retries;
  const growing = Math.min(retries, Math.ceil(Math.log(longest / first) / Math.log(coefficient)));
  return Math.round((first * (coefficient ** growing - 1)) / (coefficient - 1)) + (retries - growing) * longest;
}
