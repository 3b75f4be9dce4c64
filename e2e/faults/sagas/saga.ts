// The names in saga.bpmn. Each job and each message sets the variable of its own name to a token that nothing else has.

export const STEPS = ['reserve', 'charge', 'capture', 'dispatch', 'release', 'refund'] as const;
export type Step = (typeof STEPS)[number];

/** Two messages of one name and key. The saga listens until it has both, so it would take a second copy of the first. */
export const PAYMENTS = ['deposit', 'balance'] as const;
export type Payment = (typeof PAYMENTS)[number];

export type Route = 'collected' | 'shipped' | 'undone';

export const STEPS_OF: Record<Route, Step[]> = {
  collected: ['reserve', 'charge', 'capture'],
  shipped: ['reserve', 'charge', 'capture', 'dispatch'],
  undone: ['reserve', 'charge', 'capture', 'release', 'refund'],
};

/** The compensation handlers. Their variables do not reach the saga's. */
export const UNDOES: Partial<Record<Step, Step>> = { release: 'reserve', refund: 'charge' };

/** Every saga's id begins with it, and so does every token. */
export const SAGA_PREFIX = 'saga-';

/** Its input, too. */
export interface Saga {
  saga: string;
  route: Route;
  /** How long after `charge` its timer falls due. */
  holdMs: number;
}

export type Tokens = Partial<Record<Step | Payment, string>>;

export function tokensIn(variables: Record<string, unknown>): Tokens {
  const tokens: Tokens = {};
  for (const name of [...STEPS, ...PAYMENTS]) if (typeof variables[name] === 'string') tokens[name] = variables[name];
  return tokens;
}
