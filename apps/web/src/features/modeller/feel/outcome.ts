import { compile, type Environment, FeelSyntaxError, type Json } from '@millrace/feel';

export type Outcome =
  | { kind: 'empty' }
  | { kind: 'fault'; message: string; position: number }
  /** `missing` are the variables that it asked for in vain. */
  | { kind: 'failure'; message: string; missing: string[] }
  | { kind: 'value'; value: Json; warning?: string; missing: string[]; isConstant: boolean };

/** What an expression gives, by the same code that the engine runs. */
export function outcomeOf(source: string, environment: Environment): Outcome {
  if (source.trim() === '') return { kind: 'empty' };
  const asked = new Map<string, Json | undefined>();
  const variable = (name: string): Json | undefined => asked.set(name, environment.variable(name)).get(name);
  try {
    const evaluation = compile(source).evaluate({ ...environment, variable });
    const missing = [...asked.keys()].filter((name) => asked.get(name) === undefined);
    if (!evaluation.ok) return { kind: 'failure', message: evaluation.message, missing };
    const { value, warnings } = evaluation;
    return { kind: 'value', value, warning: warnings[0], missing, isConstant: asked.size === 0 };
  } catch (error) {
    if (error instanceof FeelSyntaxError) return { kind: 'fault', message: error.message, position: error.position };
    throw error;
  }
}
