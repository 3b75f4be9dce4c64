/** The part of Standard Schema 1 that is used here. Zod, Valibot, ArkType and others implement it. */
export interface Schema<Input = unknown, Output = Input> {
  readonly '~standard': {
    readonly version: 1;
    readonly validate: (value: unknown) => Verdict<Output> | Promise<Verdict<Output>>;
    readonly types?: { readonly input: Input; readonly output: Output } | undefined;
  };
}

type Verdict<Output> = { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

const MAX_ISSUES = 10;

/** A schema may be a function, as ArkType's are. */
export const isSchema = (value: unknown): boolean =>
  typeof (value as Partial<Schema> | null | undefined)?.['~standard']?.validate === 'function';

function describeStep(key: PropertyKey, index: number): string {
  if (typeof key !== 'string') return `[${String(key)}]`;
  if (!/^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(key)) return `[${JSON.stringify(key)}]`;
  return index === 0 ? key : `.${key}`;
}

function describeIssue({ path = [], message }: Issue): string {
  // Not `path.map`, since some libraries' paths are subclasses of Array.
  const steps = Array.from(path, (step, index) => describeStep(typeof step === 'object' ? step.key : step, index));
  return steps.length > 0 ? `${steps.join('')}: ${message}` : message;
}

/** Such as `items[0].price: Expected a number; total: Required`. */
export function describeIssues(issues: readonly Issue[]): string {
  const shown = Array.from(issues).slice(0, MAX_ISSUES).map(describeIssue);
  if (issues.length > shown.length) shown.push(`and ${issues.length - shown.length} more`);
  return shown.join('; ').replace(/\.$/, '');
}
