import type { Variables } from '@millrace/api';
import { invalidArgument } from '../errors.ts';
import type { Job } from './job.ts';
import { JobFailure } from './job-errors.ts';
import { describeIssues, isSchema, type Schema } from './standard-schema.ts';

export interface JobSchemas<Input, Output> {
  /** Checks the job's variables. The handler gets what it gives, with its defaults and conversions. */
  input?: Input;
  /** Checks the handler's result. What it gives is recorded. */
  output?: Output;
}

type TypesOf<Checker extends Schema> = NonNullable<Checker['~standard']['types']>;

/** A result is inferred as a constant, or `'paid'` would widen to `string`. That also makes its lists read-only. */
type Frozen<Value> = Value extends readonly (infer Item)[]
  ? Item[] extends Value
    ? readonly Frozen<Item>[]
    : { readonly [Index in keyof Value]: Frozen<Value[Index]> }
  : Value extends object
    ? { readonly [Key in keyof Value]: Frozen<Value[Key]> }
    : Value;

/** It takes any variables, so it can stand beside handlers of any type. */
export type TypedHandler = <Given>(job: Job<Given>) => Promise<unknown>;

async function checkInput(schema: Schema, { type, variables }: Job<unknown>): Promise<unknown> {
  const verdict = await schema['~standard'].validate(variables);
  if (!verdict.issues) return verdict.value;
  const message = `The input of "${type}" is invalid: ${describeIssues(verdict.issues)}. Correct the variables and retry.`;
  throw new JobFailure(message, { errorType: 'InvalidInput', retryable: false, effect: 'absent' });
}

async function checkOutput(schema: Schema, { type }: Job<unknown>, result: unknown): Promise<unknown> {
  const refusal = (why: string, options?: ErrorOptions): JobFailure =>
    new JobFailure(
      `The result of "${type}" ${why}. The handler has run, so check what it did before you retry or complete the job.`,
      { ...options, errorType: 'InvalidOutput', retryable: false, effect: 'unknown' },
    );
  let verdict;
  try {
    verdict = await schema['~standard'].validate(result);
  } catch (cause) {
    throw refusal(`could not be checked: ${cause instanceof Error ? cause.message : 'the schema threw'}`, { cause });
  }
  if (verdict.issues) throw refusal(`is invalid: ${describeIssues(verdict.issues)}`);
  return verdict.value;
}

/**
 * A handler whose variables and result are checked, and typed, by Standard Schemas.
 *
 *     const charge = typedHandler(
 *       { input: z.object({ total: z.number() }), output: z.object({ receipt: z.string() }) },
 *       async ({ variables, operationKey }) => ({ receipt: await payments.charge(variables.total, operationKey) }),
 *     );
 */
export function typedHandler<
  Input extends Schema = Schema<Variables>,
  Output extends Schema = Schema,
  const Result extends Frozen<TypesOf<Output>['input']> = Frozen<TypesOf<Output>['input']>,
>(
  { input, output }: JobSchemas<Input, Output>,
  handler: (job: Job<TypesOf<Input>['output']>) => Result | Promise<Result>,
): TypedHandler {
  for (const [name, schema] of Object.entries({ input, output })) {
    if (schema === undefined || isSchema(schema)) continue;
    throw invalidArgument(`${name} must be a Standard Schema, such as z.object({ total: z.number() }).`);
  }
  if (!input && !output) throw invalidArgument('typedHandler needs a schema, as in typedHandler({ input }, handler).');
  if (typeof handler !== 'function') throw invalidArgument('typedHandler needs a function after its schemas.');

  return async (job) => {
    const variables: unknown = input ? await checkInput(input, job) : job.variables;
    const result = await handler({ ...job, variables });
    return output ? checkOutput(output, job, result) : result;
  };
}
