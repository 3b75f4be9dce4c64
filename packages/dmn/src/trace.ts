import { type Json, type JsonObject, Run, toJson, type Value } from '@millrace/feel';
import type { EvaluatedDecision } from './decision.ts';

const MAX_TRACE_ENTRIES = 1000;
const MAX_TABLES_PER_ENTRY = 20;

interface OpenEntry {
  entry: EvaluatedDecision;
  tableCount: number;
  firstWarning: number;
}

/** A run that keeps the trace. A failure leaves its entries open, so they show where it happened. */
export class DecisionRun extends Run {
  private readonly finished: EvaluatedDecision[] = [];
  private readonly open: OpenEntry[] = [];

  get current(): EvaluatedDecision | undefined {
    return this.open.at(-1)?.entry;
  }

  /** After a failure, it ends with the decision that failed. */
  get trace(): EvaluatedDecision[] {
    return this.current ? [...this.finished, this.current] : this.finished;
  }

  begin(decisionId: string, name: string): void {
    const entry = { decisionId, name, inputs: [], matchedRules: [], result: null };
    this.open.push({ entry, tableCount: 0, firstWarning: this.warnings.length });
  }

  /** A knowledge model that is called in passing is kept only if it ran a table. */
  end(result: Value, keep: 'always' | 'ifItRanATable'): void {
    const top = this.open.at(-1);
    const isWanted = keep === 'always' || top?.tableCount !== 0;
    if (top && isWanted && (this.finished.length < MAX_TRACE_ENTRIES || this.open.length === 1)) {
      top.entry.result = this.snapshot(result);
      if (this.warnings.length > top.firstWarning) top.entry.warnings = this.warnings.slice(top.firstWarning);
      this.finished.push(top.entry);
    }
    this.open.pop();
  }

  /** The entry to record a table in, unless a loop has already filled it. */
  entryForTable(): EvaluatedDecision | undefined {
    const top = this.open.at(-1);
    if (!top || (this.finished.length >= MAX_TRACE_ENTRIES && this.open.length > 1)) return undefined;
    return top.tableCount++ < MAX_TABLES_PER_ENTRY ? top.entry : undefined;
  }

  /** What JSON cannot hold, such as a function, may pass between decisions; the trace shows null for it. */
  snapshot(value: Value): Json {
    return toJson(value, this, () => null);
  }

  snapshotOf(names: readonly string[], values: readonly Value[]): JsonObject {
    return Object.fromEntries(names.map((name, index) => [name, this.snapshot(values[index] ?? null)]));
  }
}

export function tracerOf(run: Run): DecisionRun | undefined {
  return run instanceof DecisionRun ? run : undefined;
}
