import type { Process } from '@millrace/bpmn';

/** A name in a diagram is often broken into lines to fit its box. */
export const givenName = (process: Process, elementId: string): string | undefined =>
  (process.nodes.get(elementId) ?? process.flows.get(elementId))?.name?.replaceAll(/\s+/g, ' ').trim() || undefined;

export const stepName = (process: Process, elementId: string): string => givenName(process, elementId) ?? elementId;
