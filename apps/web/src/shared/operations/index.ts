// What both the inbox and the cockpit show of a bulk operation.
export { api as operationsApi } from './api.ts';
export { Decision } from './decision.tsx';
export { ActionFacts, Processes, Proposal } from './proposal.tsx';
export { PendingTrials, Trials } from './trials.tsx';
