import { expect, it } from 'vitest';
import { simulate } from './simulate.ts';

const FIRST_SEED = Number(process.env.FIRST_SEED ?? 1);
const SEEDS = Number(process.env.SEEDS ?? 800);
const BATCH = 100;

const seen = new Set<string>();
const batches = Array.from({ length: Math.ceil(SEEDS / BATCH) }, (_, index) => [
  FIRST_SEED + index * BATCH,
  FIRST_SEED + Math.min(SEEDS, (index + 1) * BATCH) - 1,
]);

it.each(batches)('random processes fold to their state, end, and leave nothing open (seeds %i to %i)', (from, to) => {
  for (let seed = from; seed <= to; seed++) for (const kind of simulate(seed)) seen.add(kind);
});

it.each(batches.slice(0, Math.ceil(batches.length / 4)))(
  'so do those full of approvals (seeds %i to %i)',
  (from, to) => {
    for (let seed = from; seed <= to; seed++) for (const kind of simulate(seed, { hasApprovals: true })) seen.add(kind);
  },
);

// Each of these deploys five versions, so only the first few seeds of a batch are played.
it.each(batches.map(([from = 1, to = from]) => [from, Math.min(to, from + 4)]))(
  'so do those that are moved between versions (seeds %i to %i)',
  (from, to) => {
    for (let seed = from; seed <= to; seed++)
      for (const kind of simulate(seed, { hasApprovals: seed % 2 === 0, migrates: true })) seen.add(kind);
  },
);

it.skipIf(SEEDS < 800)('those runs complete every kind of element, and reach the rarer events', () => {
  const elements =
    'plainTask jobTask userTask receiveTask scriptTask decisionTask callActivity subProcess adHocSubProcess ' +
    'startEvent catchEvent boundaryEvent throwEvent endEvent ' +
    'exclusiveGateway parallelGateway inclusiveGateway eventBasedGateway';
  const events =
    'ActivityCompensated ScopeInterrupted ThrowCaught ThrowPassedOn ChildCanceled CompletionConditionMet ' +
    'ConditionChanged IncidentClosed Yielded CancelRequested MessageKept OwnerNotified JobInterrupted ' +
    'JobReturned JobDeferred JobGivenUp TaskRevised TaskFellDue ApprovalUsed ApprovalReturned ApprovalLapsed ApprovalMoved ' +
    'InstanceMigrated TaskMoved EffectMoved InstanceReset TokenRemoved';

  expect(`${elements} ${events}`.split(' ').filter((kind) => !seen.has(kind))).toEqual([]);
});
