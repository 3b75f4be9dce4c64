import type { ActionOf } from '@millrace/api';
import { openWaits, type IncidentWait, type InstanceCommand, type InstanceState } from '@millrace/engine';
import { conflict } from '../http/api-error.ts';
import { actorOf } from '../inbox/actors.ts';
import { causeOf } from '../incidents/cause.ts';
import { waitKey } from '../storage/keys.ts';
import type { Scene } from './scene.ts';

function chosen(executionId: string, state: InstanceState, wanted: ActionOf<'resolve'>): number[] {
  const { workflowId, definition } = state.identity;
  const matches = (incident: IncidentWait): boolean =>
    (wanted.elementId === undefined || wanted.elementId === incident.elementId) &&
    (wanted.key === undefined || wanted.key === waitKey(executionId, incident.serial)) &&
    (wanted.cause === undefined || wanted.cause === causeOf(definition.processId, workflowId, incident));
  const open = openWaits(state, 'incident');
  const serials = open.filter(matches).map(({ serial }) => serial);
  if (serials.length > 0) return serials;
  const what = open.length === 0 ? 'no open incident' : 'no such incident';
  throw conflict('NO_SUCH_INCIDENT', `Workflow "${workflowId}" has ${what}. See where it stands now.`);
}

export async function resolutionOf(scene: Scene, wanted: ActionOf<'resolve'>): Promise<InstanceCommand> {
  const { decider, copy, principal } = scene;
  const { action, code, effect, variables = {} } = wanted;
  const [serial = 0, ...others] = await copy.read(decider.sql, (state) => chosen(copy.key, state, wanted));
  return { type: 'ResolveIncident', serial, others, action, code, effect, variables, actor: actorOf(principal) };
}
