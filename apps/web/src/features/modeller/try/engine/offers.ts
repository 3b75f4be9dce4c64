import { canActivate, choicesFor, rootVariables, taskFormOf, visibleVariables } from '@millrace/engine';
import type { JobWait, TaskWait, Wait } from '@millrace/engine';
import type { Instance, OpenWait } from '@millrace/testing';
import type { JobFacts, Offer, Snapshot, TaskFacts } from '../snapshot.ts';
import { Chooser, isOnOffer, type Work } from './choosing.ts';
import { errorsOf, undoneBy } from './job-facts.ts';
import type { Session } from './session.ts';
import { nameOf } from './sources.ts';

const MAX_OF_A_KIND = 20;

type Common = Pick<Offer, 'file' | 'elementId' | 'name' | 'key' | 'instance'>;

function jobFacts({ host }: Session, chooser: Chooser, work: Work, job: JobWait): JobFacts {
  const sees = chooser.sees(work);
  return {
    kind: 'job',
    choice: chooser.choose(work),
    jobType: job.jobType,
    attempt: job.attempt,
    canRetry: job.failures + 1 < job.maxAttempts,
    undoes: undoneBy(work.instance, job),
    isStatus: job.asksAbout !== undefined,
    sees,
    errors: errorsOf(host, work.instance, job),
  };
}

function taskFacts({ sources }: Session, chooser: Chooser, work: Work, task: TaskWait): TaskFacts {
  const [{ process }, sees] = [work.instance, chooser.sees(work)];
  return {
    kind: 'task',
    choice: chooser.choose(work),
    title: task.title,
    form: taskFormOf(process, task, sees, sources.formOf(process.nodes.get(task.elementId))),
    sees,
    assignee: task.assignee,
    users: task.candidateUsers ?? [],
    groups: task.candidateGroups ?? [],
    excluded: task.excluded ?? [],
  };
}

function conditionOf({ process }: Instance, elementId: string, index: number): string {
  const node = process.nodes.get(elementId);
  const trigger = node && 'triggers' in node ? node.triggers[index] : undefined;
  return trigger?.kind === 'conditional' ? trigger.condition.source : '';
}

function adHocOffers(session: Session, instance: Instance): Offer[] {
  const scopes = Object.values(instance.state.activations).filter(({ role }) => role === 'scope');
  return [...new Set(scopes.map(({ elementId }) => elementId))].flatMap((elementId): Offer[] => {
    const node = instance.process.nodes.get(elementId);
    if (node?.kind !== 'adHocSubProcess') return [];
    const steps = node.children
      .filter(({ id }) => canActivate(node, id))
      .map((step) => ({ id: step.id, name: nameOf(step) }));
    const place = session.sources.placeOf(instance.process, elementId);
    const key = `${instance.key}/${elementId}`;
    return [{ ...place, key, instance: instance.key, kind: 'adHoc', target: session.targetOf(instance), steps }];
  });
}

/** What is stuck comes first, then work, then what may happen meanwhile. */
export function offersOf(session: Session): Pick<Snapshot, 'offers' | 'moreOffers'> {
  const { host, sources } = session;
  let moreOffers = 0;
  function offer<Kind extends Wait['kind']>(
    all: OpenWait<Kind>[],
    describe: (open: OpenWait<Kind>, common: Common) => Offer,
  ): Offer[] {
    moreOffers += Math.max(0, all.length - MAX_OF_A_KIND);
    return all.slice(0, MAX_OF_A_KIND).map((open) => {
      const { key, instance, wait } = open;
      return describe(open, { ...sources.placeOf(instance.process, wait.elementId), key, instance: instance.key });
    });
  }

  const incidents = host.waits('incident');
  const work = host.waits('job', 'task').filter(isOnOffer);
  const chooser = new Chooser(work);
  // A reminder only sends mail, and comes back every day.
  const timers = host.waits('timer').filter(({ wait }) => wait.purpose !== 'reminder');

  const offers = [
    ...offer(incidents, ({ key, instance: { process, state }, wait }, common) => {
      const at = incidents.filter((one) => one.wait.elementId === wait.elementId).findIndex((one) => one.key === key);
      return {
        ...common,
        kind: 'incident',
        nth: at > 0 ? at + 1 : undefined,
        message: wait.message,
        choices: choicesFor(process, state, wait),
        isAboutEffect: wait.effect !== undefined,
        sees: visibleVariables(state, wait.activation),
      };
    }),
    ...offer(work, (open, common) => ({
      ...common,
      ...(open.wait.kind === 'job'
        ? jobFacts(session, chooser, open, open.wait)
        : taskFacts(session, chooser, open, open.wait)),
    })),
    ...host
      .instances()
      .flatMap((instance) => adHocOffers(session, instance))
      .slice(0, MAX_OF_A_KIND),
    ...offer(host.waits('subscription'), ({ wait: { channel, name, correlationKey } }, common) =>
      channel === 'message'
        ? { ...common, kind: 'message', message: name, correlationKey }
        : { ...common, kind: 'signal', signal: name },
    ),
    ...offer(host.waits('condition'), ({ instance, wait }, common) => ({
      ...common,
      kind: 'condition',
      condition: conditionOf(instance, wait.elementId, wait.index),
      target: session.targetOf(instance),
      variables: rootVariables(instance.state),
    })),
    ...offer(
      timers.toSorted((one, other) => one.wait.dueAt - other.wait.dueAt),
      ({ wait: { dueAt, purpose } }, common) => ({ ...common, kind: 'timer', dueAt, purpose }),
    ),
  ];
  return { offers, moreOffers };
}
