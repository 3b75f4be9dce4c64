import type { SubProcess } from '../../model/nodes.ts';
import type { Source } from '../source.ts';
import { readFlag } from '../values.ts';
import { readActivity } from './activity.ts';
import { readContents } from './contents.ts';
import type { Scope } from './node.ts';

export function readSubProcess(source: Source, scope: Scope): SubProcess {
  const variant = readFlag(source, source.element, 'triggeredByEvent', false) ? 'event' : 'embedded';
  return { kind: 'subProcess', variant, ...readActivity(source, scope), ...readContents(source, scope) };
}

export function readTransaction(source: Source, scope: Scope): SubProcess {
  refuseEventTrigger(source);
  return { kind: 'subProcess', variant: 'transaction', ...readActivity(source, scope), ...readContents(source, scope) };
}

export function refuseEventTrigger(source: Source): void {
  if (!readFlag(source, source.element, 'triggeredByEvent', false)) return;
  const mend = 'Put it inside an event sub-process instead.';
  source.report('UNSUPPORTED_ELEMENT', `is triggered by an event, which only a plain sub-process can be. ${mend}`);
}
