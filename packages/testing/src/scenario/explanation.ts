import { elementsOf, type Difference } from './checks.ts';
import type { HistoryEntry, InstanceSummary, InstanceView } from './scenario-host.ts';

/** Where an instance has been, and where it stands. */
export interface Trail {
  workflowId: string;
  process: string;
  status: string;
  /** The elements that it entered, in order. A long path keeps its beginning and its end. */
  path: string[];
  active: string[];
  incidents: { elementId: string; message: string }[];
  /** The last failed attempt of each waiting job that has no incident yet. */
  failedAttempts: { elementId: string; message: string }[];
}

export interface Explanation {
  message: string;
  differences: Difference[];
  trails: Trail[];
}

const KEPT_AT_EACH_END = 20;

function shorten(ids: string[]): string[] {
  const left = ids.length - 2 * KEPT_AT_EACH_END;
  return left <= 1 ? ids : ids.toSpliced(KEPT_AT_EACH_END, left, `(${left} more)`);
}

function failedAttemptsOf({ active, incidents }: InstanceView, history: HistoryEntry[]): Trail['failedAttempts'] {
  const last = new Map<string, string>();
  for (const { type, elementId = '', message } of history) {
    if (type === 'JobFailed') last.set(elementId, String(message));
    else if (type === 'JobCompleted') last.delete(elementId);
  }
  return [...last]
    .filter(([id]) => active.includes(id) && !incidents.some(({ elementId }) => elementId === id))
    .map(([elementId, message]) => ({ elementId, message }));
}

export const trailOf = (summary: InstanceSummary, view: InstanceView, history: HistoryEntry[]): Trail => ({
  workflowId: summary.workflowId,
  process: summary.workflowType,
  status: view.status,
  path: shorten(elementsOf(history, 'ElementEntered')),
  active: shorten(view.active),
  incidents: view.incidents.slice(0, KEPT_AT_EACH_END).map(({ elementId, message }) => ({ elementId, message })),
  failedAttempts: failedAttemptsOf(view, history),
});

const trailLines = ({ process, status, path, active, incidents, failedAttempts }: Trail): string[] => [
  `Path of "${process}" (${status}): ${path.join(' → ')}`,
  ...(active.length > 0 ? [`  waiting at: ${active.join(', ')}`] : []),
  ...incidents.map(({ elementId, message }) => `  incident at ${elementId}: ${message}`),
  ...failedAttempts.map(({ elementId, message }) => `  failed attempt at ${elementId}: ${message}`),
];

export const explanationLines = ({ message, differences, trails }: Explanation): string[] => [
  ...message.split('\n'),
  ...differences.flatMap(({ what, expected, actual }) => [
    `  ${what}`,
    `    expected: ${expected}`,
    `    actual:   ${actual}`,
  ]),
  ...trails.flatMap(trailLines),
];
