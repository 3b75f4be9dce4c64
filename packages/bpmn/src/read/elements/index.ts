import { readAdHocSubProcess } from './ad-hoc-sub-process.ts';
import { readBusinessRuleTask } from './business-rule-task.ts';
import { readCallActivity } from './call-activity.ts';
import { readBoundaryEvent, readIntermediateCatchEvent, readStartEvent } from './catch-event.ts';
import { readComplexGateway } from './complex-gateway.ts';
import { readEventBasedGateway } from './event-based-gateway.ts';
import { gatewayReader } from './gateway.ts';
import { readJobTask } from './job-task.ts';
import type { NodeReader } from './node.ts';
import { readPlainTask } from './plain-task.ts';
import { readReceiveTask } from './receive-task.ts';
import { readScriptTask } from './script-task.ts';
import { readSubProcess, readTransaction } from './sub-process.ts';
import { throwEventReader } from './throw-event.ts';
import { readUserTask } from './user-task.ts';

/** By the XML element's local name. */
export const NODE_READERS: ReadonlyMap<string, NodeReader> = new Map<string, NodeReader>([
  ['task', readPlainTask],
  ['manualTask', readPlainTask],
  ['serviceTask', readJobTask],
  ['sendTask', readJobTask],
  ['userTask', readUserTask],
  ['receiveTask', readReceiveTask],
  ['scriptTask', readScriptTask],
  ['businessRuleTask', readBusinessRuleTask],
  ['callActivity', readCallActivity],
  ['subProcess', readSubProcess],
  ['transaction', readTransaction],
  ['adHocSubProcess', readAdHocSubProcess],
  ['startEvent', readStartEvent],
  ['intermediateCatchEvent', readIntermediateCatchEvent],
  ['boundaryEvent', readBoundaryEvent],
  ['intermediateThrowEvent', throwEventReader('throwEvent')],
  ['endEvent', throwEventReader('endEvent')],
  ['exclusiveGateway', gatewayReader('exclusiveGateway')],
  ['parallelGateway', gatewayReader('parallelGateway')],
  ['inclusiveGateway', gatewayReader('inclusiveGateway')],
  ['eventBasedGateway', readEventBasedGateway],
  ['complexGateway', readComplexGateway],
]);
