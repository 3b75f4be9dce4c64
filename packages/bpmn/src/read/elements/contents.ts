import type { CatchEvent, ProcessNode, SubProcess } from '../../model/nodes.ts';
import type { Source } from '../source.ts';
import type { Scope } from './node.ts';

export function readContents(
  source: Source,
  scope: Scope,
): Pick<ProcessNode, 'children' | 'startEvents' | 'eventSubProcesses'> {
  const children = scope.readChildren(source.element);
  return {
    children,
    startEvents: children.filter((node): node is CatchEvent => node.kind === 'startEvent'),
    eventSubProcesses: children.filter(
      (node): node is SubProcess => node.kind === 'subProcess' && node.variant === 'event',
    ),
  };
}
