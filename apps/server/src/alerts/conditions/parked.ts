import { quoteText } from '@millrace/api';
import { formatDuration } from '@millrace/bpmn';
import type { IncidentGroups } from '../../incidents/incident-groups.ts';
import { oneLine } from '../../mail/compose.ts';
import { lengthOf } from '../settings.ts';
import { MAX_FIRING, type Finding } from '../watch.ts';
import { ago, counted, hasOrHave, type ConditionOf, type Scene } from './scene.ts';

/** One for each cause, so that an instance which has been parked for days does not hide a new outage. */
export async function findParked(
  scene: Scene,
  condition: ConditionOf<'parked' | 'parkedTooLong'>,
  groups: IncidentGroups,
  known: Finding[],
): Promise<Finding[]> {
  const { sql, namespaceId, now } = scene;
  const forMs = 'for' in condition ? lengthOf(condition.for) : undefined;
  const found = await groups.read(sql, namespaceId, {
    workflowType: condition.workflowType,
    raisedBy: forMs === undefined ? undefined : now - forMs,
    first: known.map(({ subject }) => subject),
    limit: MAX_FIRING + 1,
  });
  const age = forMs === undefined ? '' : ` AND incidentTime <= ${quoteText(ago(scene, forMs))}`;
  return found.map(({ cause, instances: count, workflowType, processName, elementName, message, filter }) => {
    const state =
      forMs === undefined
        ? `${count === 1 ? 'is' : 'are'} parked`
        : `${hasOrHave(count)} been parked for over ${formatDuration(forMs)}`;
    const who = `${counted(count, 'instance')} of ${oneLine(processName)}`;
    const where = message.includes(`"${elementName}"`) ? '' : ` at ${oneLine(elementName)}`;
    const text = `${who} ${state}${where}: ${oneLine(message)}`;
    return { subject: cause, text, count, workflowType, filter: filter + age };
  });
}
