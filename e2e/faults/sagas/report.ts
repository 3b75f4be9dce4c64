import { check, type Finding } from './checker.ts';
import { linesOf, type Line } from './log.ts';
import type { Observation, Run } from './observe.ts';

export interface Report {
  findings: Finding[];
  acknowledged: { starts: number; messages: number; completions: number };
  /** The longest time in which no write was acknowledged to any client. */
  longestPause: { from: number; ms: number };
  logs: Line[];
  runs: Run[];
}

function longestPauseIn(logs: Line[]): Report['longestPause'] {
  const times = logs.filter(({ type }) => ['started', 'published', 'completed'].includes(type)).map(({ at }) => at);
  const pauses = times.map((from, index) => ({ from, ms: (times[index + 1] ?? from) - from }));
  return pauses.reduce((longest, pause) => (pause.ms > longest.ms ? pause : longest), { from: 0, ms: 0 });
}

export const reportOn = (logs: Line[], observation: Observation): Report => ({
  findings: check(logs, observation),
  acknowledged: {
    starts: linesOf(logs, 'started').length,
    messages: linesOf(logs, 'published').length,
    completions: linesOf(logs, 'completed').length,
  },
  longestPause: longestPauseIn(logs),
  logs,
  runs: observation.runs,
});
