import { Language, type Review } from './language.ts';
import { Abort, type Environment, Run } from './run.ts';
import { VARIABLES } from './scope.ts';
import { type Json, toJson } from './values/json.ts';

/** It fails for a broken `assert()`, a spent budget or a result that JSON cannot hold. Other errors give null. */
export type Evaluation = { ok: true; value: Json; warnings: string[] } | { ok: false; message: string };

export interface Expression {
  readonly source: string;
  evaluate(environment: Environment): Evaluation;
}

let language: Language | undefined;

/** Compiles an expression, given without a leading `=`. Throws `FeelSyntaxError`. */
export function compile(source: string, review?: Review): Expression {
  language ??= new Language();
  const code = language.expression(source, review);
  return {
    source,
    evaluate(environment: Environment): Evaluation {
      const run = new Run(environment);
      try {
        return { ok: true, value: toJson(code(VARIABLES, run), run), warnings: run.warnings };
      } catch (error) {
        if (error instanceof Abort) return { ok: false, message: error.message };
        throw error;
      }
    },
  };
}
