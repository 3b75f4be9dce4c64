import type { Process } from '@millrace/bpmn';
import { startTriggersOf } from '@millrace/engine';
import type { Start } from '../snapshot.ts';
import type { Session } from './session.ts';

/** One start by hand serves the none start event and the conditional ones: the engine picks by the variables. */
function plainStartOf({ sources }: Session, process: Process): Start[] {
  const { startEvents } = process.root;
  const none = startEvents.find(({ triggers }) => triggers.length === 0);
  const conditions = startEvents
    .flatMap(({ triggers }) => triggers)
    .flatMap((trigger) => (trigger.kind === 'conditional' ? [trigger.condition.source] : []));
  if (!none && conditions.length === 0 && startEvents.length > 0) return [];
  const hasPeople = sources.processes.some(
    ({ nodes, request }) => request ?? [...nodes.values()].some(({ kind }) => kind === 'userTask'),
  );
  const place = sources.placeOf(process, process.root.id);
  const form = sources.formOf(none);
  return [
    {
      ...place,
      key: process.id,
      processId: process.id,
      kind: 'plain',
      form,
      conditions,
      hasPeople,
    },
  ];
}

function triggeredStartsOf({ sources, host }: Session, process: Process): Start[] {
  const common = (
    elementId: string,
    how: string,
  ): Pick<Start, 'file' | 'elementId' | 'name' | 'key' | 'processId'> => ({
    ...sources.placeOf(process, elementId),
    key: `${process.id}/${elementId}/${how}`,
    processId: process.id,
  });
  const named = startTriggersOf(process, host.now).flatMap((trigger): Start[] => {
    if (trigger.kind === 'timer') return [];
    const start = common(trigger.elementId, `${trigger.kind}/${trigger.name}`);
    return trigger.kind === 'message'
      ? [{ ...start, kind: 'message', message: trigger.name }]
      : [{ ...start, kind: 'signal', signal: trigger.name }];
  });
  const timed = host
    .startTimers()
    .filter(({ processId }) => processId === process.id)
    .map(({ elementId, schedule: { dueAt } }, at): Start => ({ ...common(elementId, `${at}`), kind: 'timer', dueAt }));
  return [...named, ...timed];
}

/** Every way to start a process of the diagram that is tried. */
export const startsOf = (session: Session): Start[] =>
  (session.sources.readings[0]?.processes ?? []).flatMap((process) => [
    ...plainStartOf(session, process),
    ...triggeredStartsOf(session, process),
  ]);

export function listenedFor({ sources }: Session, kind: 'message' | 'signal'): string[] {
  const names = sources.processes
    .flatMap(({ nodes }) => [...nodes.values()])
    .flatMap((node) => ('triggers' in node ? node.triggers : []))
    .flatMap((trigger) => (trigger.kind === kind && typeof trigger.name === 'string' ? [trigger.name] : []));
  return [...new Set(names)];
}
