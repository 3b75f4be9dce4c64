import { z } from 'zod';
import { time } from './common.ts';
import type { Route } from './route.ts';

const period = z.enum(['1h', '24h', '7d', '30d', '90d']);
export type Period = z.infer<typeof period>;

const filter = z.string().meta({ description: 'Finds the instances, in `workflows:search`' });

const figure = z.object({ count: z.int(), filter });
/** A number of instances, and the filter that finds exactly these. */
export type Figure = z.infer<typeof figure>;

const oldest = z.object({ since: time, executionId: z.string() }).nullable();
export type Oldest = z.infer<typeof oldest>;

const durations = z.object({ count: z.int(), meanMs: z.int(), longestMs: z.int() }).nullable();
export type Durations = z.infer<typeof durations>;

/** What is counted over the period, and in each of its steps. */
const overTime = <Value extends z.ZodType>(value: Value): Record<Happening, Value> => ({
  started: value,
  completed: value,
  compensated: value,
  failed: value.meta({ description: 'Canceled, terminated or timed out. A run that a reset replaced is not counted' }),
  metTarget: value.meta({ description: 'Completed or compensated within millrace:target' }),
  missedTarget: value.meta({ description: 'Ended later than millrace:target, or failed' }),
});
export type Happening = 'started' | 'completed' | 'compensated' | 'failed' | 'metTarget' | 'missedTarget';

const figures = z.object({
  running: figure,
  parked: figure,
  overdue: figure.meta({ description: 'Still running past millrace:target' }),
  inDoubt: figure.extend({ effects: z.int() }).meta({ description: 'With effects that are unknown or partial' }),
  ...overTime(figure),
  share: z.number().nullable().meta({ description: 'metTarget / (metTarget + missedTarget + overdue)' }),
  oldestOpen: oldest,
  oldestParked: oldest.meta({ description: 'By its oldest incident' }),
  jobWait: durations.meta({ description: 'From creation to first lease, of the jobs answered in the period' }),
  oldestWaitingJob: z.object({ since: time, executionId: z.string(), jobType: z.string(), filter }).nullable(),
});
export type Figures = z.infer<typeof figures>;

const step = z.object({ from: time, ...overTime(z.int()), incidents: z.int(), jobWait: durations });
export type Step = z.infer<typeof step>;

const process = z.object({
  id: z.string(),
  name: z.string().nullable(),
  latestVersion: z.int(),
  targetMs: z.number().nullable().meta({ description: 'Of the version asked for, or else of the latest' }),
});

const report = {
  period,
  since: time.meta({ description: 'Where the first step begins. The last one holds `at`' }),
  at: time,
  stepMs: z.int(),
  figures,
  steps: z.array(step),
};

const overview = z.object({ ...report, processes: z.array(process.extend({ figures })) });
export type Overview = z.infer<typeof overview>;

const element = z.object({
  elementId: z.string(),
  name: z.string().nullable(),
  kind: z.string().nullable().meta({ description: '`sequenceFlow` for a flow. Null if only another version has it' }),
  active: figure,
  parked: figure,
  visits: z.int().meta({ description: 'How often it was entered, or the flow taken, in the period' }),
  duration: durations.meta({ description: 'Of the visits that ended in the period' }),
});
export type ElementFigures = z.infer<typeof element>;

const processFigures = process.extend({ version: z.int().nullable(), ...report, elements: z.array(element) });
export type ProcessFigures = z.infer<typeof processFigures>;

const within = { period: period.optional().meta({ description: 'Defaults to 24h' }) };
const roles = ['operator', 'analyst', 'viewer'] as const;

export const figureRoutes = {
  getOverview: {
    method: 'GET',
    path: '/overview',
    summary: 'Get how each process is doing, now and over a period',
    roles,
    query: z.strictObject(within),
    response: overview,
  },
  getProcessFigures: {
    method: 'GET',
    path: '/processes/{id}/figures',
    summary: 'Get the figures of a process and of each of its elements, for one version or for all',
    roles,
    query: z.strictObject({ ...within, version: z.coerce.number().int().min(1).max(1e9).optional() }),
    response: processFigures,
  },
} as const satisfies Record<string, Route>;
