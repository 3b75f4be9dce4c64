// bpmn-engine, in memory. The diagram is parsed once.
import { Engine } from 'bpmn-engine';

/** Gives a function that runs one instance, and resolves with the number of tasks that it took. */
export async function prepare(source) {
  const [definition] = await new Engine({ source }).getDefinitions();
  const sourceContext = definition.context.definitionContext;
  const tasksTakenBy = ({ definitions: [{ execution }] }) =>
    execution.processes[0].getActivities().filter(({ type, counters }) => type === 'bpmn:Task' && counters.taken === 1)
      .length;
  return (variables, isCounted) =>
    new Promise((resolve, reject) => {
      const done = (error, execution) =>
        error ? reject(error) : setImmediate(resolve, isCounted && tasksTakenBy(execution));
      new Engine({ sourceContext }).execute({ variables }, done).catch(reject);
    });
}
