import type { ProcessReleases, Signature, Suspension } from '@millrace/api';
import { conflict, type ApiError } from '../http/api-error.ts';
import { digestOf } from '../storage/hashes.ts';

/** What operators have set for one process. */
export type Control = Pick<ProcessReleases, 'release' | 'startsStopped' | 'suspensions'>;

export interface VersionRef {
  processId: string;
  version: number;
}

export const NO_CONTROL: Control = { release: null, startsStopped: null, suspensions: [] };

/** From 0 to 99. A workflow keeps its place, so raising a share only adds workflows to it. */
export const placeOf = (processId: string, workflowId: string): number =>
  digestOf('release', processId, workflowId).readUInt32BE() % 100;

/** That of the whole process comes before that of the version. */
export const suspensionOf = ({ suspensions }: Control, version: number): Suspension | undefined =>
  suspensions.find((one) => one.version === null) ?? suspensions.find((one) => one.version === version);

/** A canary that is suspended by itself takes no starts: the released version takes them all. */
export function activeCanary({ release, suspensions }: Control): NonNullable<Control['release']>['canary'] {
  const canary = release?.canary ?? null;
  return suspensions.some(({ version }) => version === canary?.version) ? null : canary;
}

/** The version that takes this workflow's start. Nothing for the latest. */
export function releasedVersion(control: Control, processId: string, workflowId: string): number | undefined {
  const canary = activeCanary(control);
  return canary && placeOf(processId, workflowId) < canary.percent ? canary.version : control.release?.version;
}

export function percentOf(control: Control, version: number, latestVersion: number): number {
  const canary = activeCanary(control);
  if (version === canary?.version) return canary.percent;
  return version === (control.release?.version ?? latestVersion) ? 100 - (canary?.percent ?? 0) : 0;
}

export const describeScope = (processId: string, version: number | null): string =>
  `${version === null ? 'The' : `Version ${version} of the`} process "${processId}"`;

export const signed = ({ by, at, reason }: Signature): string => `by ${by} at ${at}: "${reason}"`;

/** These end when an operator says so, and so are never kept as the answer to an idempotency key. */
export const isHold = (code: string): boolean => code === 'SUSPENDED' || code === 'STARTS_STOPPED';

// Requesters and approvers get these words too, so they leave out who did it and why.

export function refusalWhileSuspended(control: Control, { processId, version }: VersionRef): ApiError | undefined {
  const suspension = suspensionOf(control, version);
  if (!suspension) return undefined;
  const detail = `${describeScope(processId, suspension.version)} is suspended. Try again once an operator has resumed it.`;
  return conflict('SUSPENDED', detail);
}

export function refusalOfStart(control: Control, definition: VersionRef): ApiError | undefined {
  if (!control.startsStopped) return refusalWhileSuspended(control, definition);
  const detail = `The process "${definition.processId}" takes no new starts for now. Try again once an operator has allowed them.`;
  return conflict('STARTS_STOPPED', detail);
}
