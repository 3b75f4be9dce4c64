// The core with no host. It is bundled for the benchmark, since its packages have no build of their own.
import { readBpmn } from '@millrace/bpmn';
import { decide, DEFAULT_LIMITS } from '@millrace/engine';
import { parseXml } from '@millrace/xml';

/** Gives a function that runs one instance, and gives the number of tasks that it took. */
export function prepare(source) {
  const [process] = readBpmn(parseXml(source)).processes;
  const definition = { key: '1', processId: process.id, version: 1, deploymentKey: '1' };
  return (variables, isCounted) => {
    const identity = {
      namespace: 'default',
      workflowId: `w${variables.ref}`,
      run: 1,
      taskQueue: 'default',
      definition,
    };
    const context = { now: Date.now(), instanceKey: '1', historyBytes: 0, limits: DEFAULT_LIMITS };
    const { state, events } = decide(process, undefined, { type: 'Start', identity, variables }, context);
    if (state?.status !== 'completed') throw new Error('An instance did not complete.');
    return (
      isCounted &&
      events.filter(({ type, elementId }) => type === 'ElementCompleted' && elementId.startsWith('task')).length
    );
  };
}
