export type * from './model/events.ts';
export * from './model/nodes.ts';
export type * from './model/process.ts';
export type * from './model/values.ts';
