import type { ScriptTask } from '@millrace/bpmn';
import type { Behaviour, Progression } from '../run/behaviour.ts';
import { Evaluator } from '../run/expressions.ts';
import { acceptResult } from '../run/variables.ts';

export const scriptTask: Behaviour<ScriptTask> = {
  work(run, activation, node): Progression {
    const result = new Evaluator(run, activation).value(node.expression, `the script of "${node.id}"`);
    acceptResult(run, activation, { [node.resultVariable]: result });
    return 'done';
  },
};
