export type FormSchema = Record<string, unknown>;
