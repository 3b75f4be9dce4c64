import { boundary, DEFINITIONS, extensions, JOB } from './diagram.ts';

export const job = (id: string, settings: string = ''): string =>
  `<serviceTask id="${id}">${extensions(JOB + settings)}</serviceTask>`;

/** A compensation boundary event on `host`, and its handler `undo-host`. */
export const handlerOf = (host: string): string =>
  boundary(`on-undo-${host}`, host, DEFINITIONS.compensation) +
  `<task id="undo-${host}" isForCompensation="true"/><association sourceRef="on-undo-${host}" targetRef="undo-${host}"/>`;

export const subProcess = (id: string, content: string, tag: string = 'subProcess'): string =>
  `<${tag} id="${id}">${content}</${tag}>`;

/** An event sub-process whose start event is `on-id`. */
export const eventSubProcess = (id: string, definition: string, content: string = ''): string =>
  `<subProcess id="${id}" triggeredByEvent="true"><startEvent id="on-${id}">${definition}</startEvent>${content}</subProcess>`;
