import type { Variable } from './analysis/analysis.ts';
import type { Knowledge } from './analysis/knowledge.ts';
import { supplyOf } from './analysis/supply.ts';
import type { Use } from './analysis/use.ts';

export interface Listed {
  /** For the address. */
  id: string;
  variable: Variable;
  uses: Use[];
  /** It is read, and nothing can have written it but the start, whose sample data lacks it; or it looks like a slip. */
  isSuspect: boolean;
}

export const idOf = ({ name, owner, processId }: Pick<Variable, 'name' | 'owner' | 'processId'>): string =>
  `${name}@${owner || processId}`;

/** The variables of a diagram, by name. */
export function listVariables(knowledge: Knowledge, fileId: string): Listed[] {
  const listed = [...knowledge.analysis.variables.values()].flatMap((variable): Listed[] => {
    const uses = variable.uses.some(({ step }) => step.fileId === fileId) ? knowledge.usesOf(variable) : [];
    if (uses.length === 0) return [];
    const supply = supplyOf(knowledge, variable, 1);
    const isInput = Object.hasOwn(knowledge.samples.get(variable.processId) ?? {}, variable.name);
    const isSuspect = supply?.lookalike !== undefined || (supply?.steps.length === 0 && !isInput);
    return [{ id: idOf(variable), variable, uses, isSuspect }];
  });
  return listed.sort(
    ({ variable: one }, { variable: other }) =>
      one.name.localeCompare(other.name) || one.owner.localeCompare(other.owner),
  );
}
