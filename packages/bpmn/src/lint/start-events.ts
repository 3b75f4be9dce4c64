import type { Trigger } from '../model/events.ts';
import type { CatchEvent, ProcessNode, SubProcess } from '../model/nodes.ts';
import { quote } from '../quote.ts';
import type { Draft } from '../read/draft.ts';
import { eachNode, type Rule } from './rule.ts';

const STARTS_PROCESS: Trigger['kind'][] = ['message', 'timer', 'signal', 'conditional'];

export const startEvents: Rule = eachNode((node, _, draft) => {
  if (node.kind === 'process') checkProcess(node, draft);
  else if (node.kind === 'subProcess' && node.variant === 'event') checkEventSubProcess(node, draft);
  else if (node.kind === 'subProcess') checkSubProcess(node, draft);
});

function checkProcess(process: ProcessNode, draft: Draft): void {
  if (process.startEvents.length === 0) {
    draft.sourceOf(process).report('NO_START_EVENT', 'has no start event. Add one, and connect it to the first step.');
  }
  checkOneNoneStart(process.startEvents, draft);
  for (const start of process.startEvents) {
    const source = draft.sourceOf(start);
    const wrong = start.triggers.find(({ kind }) => !STARTS_PROCESS.includes(kind));
    if (wrong) {
      const mend =
        'Use a none, message, timer, signal or conditional start event, or move this one into an event sub-process.';
      source.report('INVALID_EVENT', `cannot start a process with its ${wrong.kind} trigger. ${mend}`);
    }
    if (start.needsAll) {
      const mend = 'Start on one event, and wait for the others after a parallel gateway.';
      source.report('UNSUPPORTED_ELEMENT', `is a parallel multiple event, which cannot start a process. ${mend}`);
    }
  }
}

function checkSubProcess(subProcess: SubProcess, draft: Draft): void {
  checkOneNoneStart(subProcess.startEvents, draft);
  for (const start of subProcess.startEvents.filter(({ triggers }) => triggers.length > 0)) {
    const mend = 'Make it a none start event, or make the sub-process an event sub-process.';
    draft.sourceOf(start).report('INVALID_EVENT', `has a trigger, but its sub-process is started by a flow. ${mend}`);
  }
}

function checkEventSubProcess(subProcess: SubProcess, draft: Draft): void {
  const [start, ...others] = subProcess.startEvents;
  const source = draft.sourceOf(subProcess);
  if (!start) {
    source.report('NO_START_EVENT', 'is an event sub-process with no start event. Add one with a trigger.');
  } else if (start.triggers.length === 0) {
    const mend = 'Give it one, such as a message, timer or error.';
    draft.sourceOf(start).report('INVALID_EVENT', `starts an event sub-process, but has no trigger. ${mend}`);
  }
  for (const other of others) {
    const mend = 'Give each start event an event sub-process of its own.';
    draft.sourceOf(other).report('TOO_MANY_START_EVENTS', `is a second start event in ${source.label}. ${mend}`);
  }
  if (subProcess.loop) {
    const mend = 'Remove the marker, and repeat a sub-process inside it.';
    source.report('CONFLICTING_SETTINGS', `is an event sub-process, which cannot loop or be multi-instance. ${mend}`);
  }
}

function checkOneNoneStart(starts: CatchEvent[], draft: Draft): void {
  const [first, ...others] = starts.filter(({ triggers }) => triggers.length === 0);
  for (const other of others) {
    const cause = `is a second none start event, beside ${quote(first?.id ?? '')}.`;
    draft.sourceOf(other).report('TOO_MANY_START_EVENTS', `${cause} Keep one, and branch at a gateway after it.`);
  }
}
