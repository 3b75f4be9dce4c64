import { ANY, coerce, type FeelType, revive, type Run, type Value } from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';
import type { Model } from '../model/model.ts';

/** The values of inputs and decisions so far. Each call of a decision service has its own. */
export type Frame = Map<GraphNode, Value | undefined>;

/** Finds the node that an element's `href` points to, or reports that there is none. */
export type Resolve = (reference: XmlElement) => GraphNode | undefined;

/** An element of the requirements graph. */
export abstract class GraphNode {
  abstract readonly kind: 'input' | 'decision' | 'service' | 'knowledgeModel';
  readonly id: string;
  readonly name: string;
  /** What expressions call it. */
  readonly variableName: string;
  /** Known once it is linked. */
  type: FeelType = ANY;
  /** The decisions that must be evaluated before it. */
  prerequisites: GraphNode[] = [];

  constructor(
    readonly element: XmlElement,
    readonly model: Model,
  ) {
    this.id = element.attribute('id') || (element.attribute('name') ?? '');
    this.name = element.attribute('name') || this.id;
    this.variableName = element.child('variable')?.attribute('name') || this.name;
  }

  /** Compiles it, once all nodes exist and have their types. */
  abstract link(resolve: Resolve): void;

  /** What its name stands for in an expression. Undefined for an input that was not given. */
  abstract valueIn(frame: Frame, run: Run): Value | undefined;

  /** Its result when it is asked for from outside, with the environment's variables. */
  evaluateAlone(run: Run): Value {
    return this.valueIn(new Map(), run) ?? null;
  }

  /** The variable of its name, as the type that it declares. */
  protected readVariable(run: Run): Value | undefined {
    const given = this.givenValue(run);
    if (given === undefined || this.model.dialect !== 'standard') return given;
    return coerce(given, this.type, `The input "${this.name}"`, run);
  }

  givenValue(run: Run): Value | undefined {
    let given = run.environment.variable(this.variableName);
    if (given === undefined && this.name !== this.variableName) given = run.environment.variable(this.name);
    return given === undefined ? undefined : revive(given, this.type, run);
  }
}
