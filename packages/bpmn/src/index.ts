/**
 * BPMN XML in, checked process graphs out; and the arithmetic of timers.
 *
 * ```ts
 * const { processes, problems } = readBpmn(parseXml(decodeText(bytes)));
 * const deployable = problems.every(({ severity }) => severity !== 'error');
 * ```
 */
export { actsOutside, encloses, isRepeatable, leadsBack, waitsForEvent } from './design/approval-paths.ts';
export { type DesignRecord, designRecordOf, type StepRecord } from './design/design-record.ts';
export { jobOf, totalBackOffMs } from './design/jobs.ts';
export { taskOutline, type TaskOutline } from './design/task-outline.ts';
export { MILLRACE_ELEMENTS, MILLRACE_USED, ZEEBE_USED } from './lint/vocabulary.ts';
export type * from './model/events.ts';
export * from './model/nodes.ts';
export * from './model/people.ts';
export type * from './model/process.ts';
export type * from './model/values.ts';
export { type ProblemCode, SEVERITIES } from './problem-codes.ts';
export { type BpmnReading, buildProcesses, isBpmn, readBpmn } from './read-bpmn.ts';
export { RESERVED_ATTRIBUTE_NAMES } from './read/extensions/search-attributes.ts';
export { addDuration, subtractDuration } from './time/duration.ts';
export { formatDuration } from './time/format.ts';
export { parseInstant } from './time/instant.ts';
export { type Cycle, nextOccurrence, type Schedule, scheduleTimer } from './time/schedule.ts';
export { parseTaskDate } from './time/task-date.ts';
export { TimeError } from './time/time-error.ts';
