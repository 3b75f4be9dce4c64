import type { Branch, DiagramElement, InstanceChoice } from '@millrace/api';

export type Routing = Exclude<InstanceChoice, { kind: 'decision' }>;

export type Verdict =
  | 'true'
  | 'false'
  | 'untested'
  | 'unanswered'
  | 'default'
  | 'unneeded'
  | 'always'
  | 'first'
  | 'late';

/** Why a flow was taken, or was not. */
export function verdictOf({ kind, branches }: Pick<Routing, 'kind' | 'branches'>, branch: Branch): Verdict {
  const { taken, isDefault, condition, result } = branch;
  if (kind === 'race') return taken ? 'first' : 'late';
  if (isDefault) return taken ? 'default' : 'unneeded';
  if (result !== undefined) return result ? 'true' : 'false';
  if (!taken && branches.some((other) => other.taken)) return 'untested';
  return condition === undefined || taken ? 'always' : 'unanswered';
}

/** Where a flow leads for a reader: past the nameless gateways that only merge. */
export function destinationOf(elements: DiagramElement[], targetId: string): string {
  const passed = new Set<string>();
  for (let id = targetId; !passed.has(id);) {
    passed.add(id);
    const node = elements.find((element) => element.id === id);
    const [onward, other] = elements.filter(({ sourceId }) => sourceId === id);
    if (!node?.tag.endsWith('Gateway') || node.name || !onward?.targetId || other) return id;
    id = onward.targetId;
  }
  return targetId;
}
