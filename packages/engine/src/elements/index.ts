import type { Behaviours } from '../run/behaviour.ts';
import { adHocSubProcess } from './ad-hoc-sub-process.ts';
import { callActivity } from './call-activity.ts';
import { catchEvent } from './catch-event.ts';
import { compensation, snapshot } from './compensation.ts';
import { decisionTask } from './decision-task.ts';
import { eventBasedGateway } from './event-based-gateway.ts';
import { exclusiveGateway } from './exclusive-gateway.ts';
import { inclusiveGateway } from './inclusive-gateway.ts';
import { jobTask } from './job-task.ts';
import { loop } from './loop.ts';
import { parallelGateway } from './parallel-gateway.ts';
import { rootProcess } from './process.ts';
import { scriptTask } from './script-task.ts';
import { startEvent } from './start-event.ts';
import { subProcess } from './sub-process.ts';
import { throwEvent } from './throw-event.ts';
import { userTask } from './user-task.ts';

const passesThrough = {};

export const behaviours: Behaviours = {
  process: rootProcess,
  subProcess,
  adHocSubProcess,
  plainTask: passesThrough,
  jobTask,
  userTask,
  receiveTask: catchEvent,
  scriptTask,
  decisionTask,
  callActivity,
  startEvent,
  boundaryEvent: passesThrough,
  catchEvent,
  throwEvent,
  endEvent: throwEvent,
  exclusiveGateway,
  parallelGateway,
  inclusiveGateway,
  eventBasedGateway,
  loop,
  compensation,
  snapshot,
};
