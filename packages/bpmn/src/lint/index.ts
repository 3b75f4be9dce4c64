import { adHocSubProcesses } from './ad-hoc.ts';
import { ambiguousCatches } from './ambiguous-catches.ts';
import { approvals } from './approvals.ts';
import { assignees } from './assignees.ts';
import { unusedAttributes } from './attributes.ts';
import { catchEvents } from './catch-events.ts';
import { compensation } from './compensation.ts';
import { flowsWithoutCondition } from './conditions.ts';
import { correlationKeys } from './correlation.ts';
import { deadlines } from './deadlines.ts';
import { eventGateways } from './event-gateways.ts';
import { executableProcesses } from './executable.ts';
import { flowEnds } from './flow-ends.ts';
import { ids } from './ids.ts';
import { jobSettings } from './jobs.ts';
import { joinAfterExclusiveSplit } from './join-after-split.ts';
import { idleListeners } from './listeners.ts';
import { millraceNames } from './millrace-names.ts';
import { compensationAfterPivots } from './pivots/index.ts';
import { reservedNames } from './reserved-names.ts';
import type { Rule } from './rule.ts';
import { staleReferences } from './stale-references.ts';
import { startEvents } from './start-events.ts';
import { startValues } from './start-values.ts';
import { timers } from './timers.ts';
import { transactions } from './transactions.ts';
import { unreachableElements } from './unreachable.ts';
import { unusedElements } from './unused-elements.ts';

export const RULES: readonly Rule[] = [
  // The file
  executableProcesses,
  unusedElements,
  unusedAttributes,
  millraceNames,
  staleReferences,
  ids,
  // What the engine relies on
  flowEnds,
  startEvents,
  startValues,
  catchEvents,
  timers,
  correlationKeys,
  eventGateways,
  compensation,
  transactions,
  adHocSubProcesses,
  // What runs, but hardly as it was meant
  flowsWithoutCondition,
  ambiguousCatches,
  idleListeners,
  deadlines,
  assignees,
  approvals,
  reservedNames,
  unreachableElements,
  joinAfterExclusiveSplit,
  jobSettings,
  compensationAfterPivots,
];
