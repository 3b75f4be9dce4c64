/** The names in your diagrams, as `millrace types` writes them. With `new Millrace<Names>()`, no other compiles. */
export interface DiagramNames {
  processId: string;
  jobType: string;
  messageName: string;
  signalName: string;
  errorCode: string;
}

/** A body whose `Field` must be one of `Name`. */
export type Naming<Body, Field extends keyof Body, Name extends string> = Body & Partial<Record<Field, Name>>;
