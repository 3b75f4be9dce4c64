/**
 * The token game. It does no I/O and reads no clock:
 *
 *     const decided = decide(process, state, command, context);   // events and follow-ups, or a rejection
 *     const again = fold(history);                                 // the same state, from the events alone
 *
 * A host stores the events, keeps rows or lists for `state.waits`, and carries out the follow-ups.
 */
export { canWithdraw, choicesFor, type Choice } from './commands/choices.ts';
export { Rejected, waitGone, type Rejection } from './commands/rejection.ts';
export type { Command, CommandOf, InstanceCommand, Start } from './commands/types.ts';
export { decide, type Accepted, type Decided } from './decide.ts';
export type { Attempt, Event, EventOf, EvidenceChange, Failure, Notice } from './events.ts';
export { canStart as canActivate } from './elements/ad-hoc-sub-process.ts';
export { evolve, fold, type Recorded } from './evolve/evolve.ts';
export { afterRefusedCommand, afterRefusedStart, touchedSerials } from './hosting/follow-ups.ts';
export type * from './hosting/follow-ups.ts';
export * from './hosting/message-routing.ts';
export * from './hosting/resources.ts';
export * from './hosting/start-triggers.ts';
export { taskFormOf, type TaskForm } from './hosting/task-form.ts';
export { DEFAULT_LIMITS, MAX_SERIAL, type EngineLimits } from './limits.ts';
export { GUARDED } from './mending/guards.ts';
export { isMovable } from './mending/timers.ts';
export { mappingBetween, type Overrides } from './migration/mapping.ts';
export { assessMigration, type Assessment, type MigrationReply } from './migration/migrate.ts';
export { query } from './query.ts';
export { definitionAfter, planReset, type ResetPlan } from './reset/plan.ts';
export { commandsUpTo, type ResetPoint } from './reset/point.ts';
export type { Context, Lookup } from './run/context.ts';
export { ownerOfProcess } from './run/incidents.ts';
export { valueSeen } from './seen.ts';
export type { Activation } from './state/activation.ts';
export { allEffects, effectCount, effectOf, standingEffects, type Effect, type EffectState } from './state/effects.ts';
export { activationOf, findWait, lineage, openWaits } from './state/instance.ts';
export type { AttributeValue, Caller, DefinitionRef, Identity, InstanceState, Status } from './state/instance.ts';
export { PartsNeeded } from './state/parts.ts';
export type { Actor, CaseLabel, Label, Mender, Person, Who } from './state/people.ts';
export { activeElementOf, activeElements, isParked, outcomeOf } from './state/summary.ts';
export { holds, rootVariables, valuesOf, visibleVariables } from './state/variables.ts';
export type * from './state/waits.ts';
export { changesBetween, evidenceOf } from './tasks/evidence.ts';
export { mayReceive, resolverOf, rightsOn, type Rights } from './tasks/rights.ts';
