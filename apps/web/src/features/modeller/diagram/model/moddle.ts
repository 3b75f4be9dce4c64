import { BpmnModdle } from 'bpmn-moddle';
import zeebe from 'zeebe-bpmn-moddle/resources/zeebe.json';
import { millraceDescriptor } from './millrace.ts';
import type { Moddle } from './types.ts';

export const moddleExtensions = { zeebe, millrace: millraceDescriptor };

/** For reading and writing a diagram with no canvas. It needs no DOM. */
export const createModdle = (): Moddle => new BpmnModdle(moddleExtensions) as Moddle;
