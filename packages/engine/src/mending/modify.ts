import { checkLocalVariables } from '../approvals/mending.ts';
import { Rejected, requireRunning } from '../commands/rejection.ts';
import type { CommandOf } from '../commands/types.ts';
import type { Caution } from '../events.ts';
import { nameOf } from '../jobs/giving-up.ts';
import type { Run } from '../run/run.ts';
import { setLocal } from '../run/variables.ts';
import type { Activation } from '../state/activation.ts';
import { ROOT } from '../state/instance.ts';
import { isEmpty } from '../state/records.ts';
import { checkGuards } from './guards.ts';
import { carryOutMove, planMove } from './move.ts';
import { ambiguous, isInside, placeOf, visitOf } from './places.ts';
import { trialOf } from './trial.ts';

type Modify = CommandOf<'Modify'>;

function holderOf(run: Run, { scope: elementId, within }: Modify): Activation {
  if (elementId === undefined) return run.activation(ROOT);
  placeOf(run, elementId);
  const picked = visitOf(run, within);
  const visits = Object.values(run.state.activations).filter(
    (one) =>
      one.elementId === elementId &&
      (one.role === 'step' || one.role === 'scope' || (one.role === 'loop' && one === picked)) &&
      (!picked || isInside(run, one, picked) || isInside(run, picked, one)),
  );
  const [name, holder] = [nameOf(run, { elementId }), visits.find((one) => one === picked) ?? visits[0]];
  if (!holder)
    throw new Rejected(
      'conflict',
      'NO_SUCH_SCOPE',
      `${name} is not active, so it has no variables. See where the instance stands now.`,
    );
  if (holder !== picked && visits.length > 1) throw ambiguous(name, visits);
  return holder;
}

function moveTokens(run: Run, command: Modify, despite: Caution[]): void {
  const { activate = [], terminate = [], variables } = command;
  const [holder, move] = [holderOf(run, command), planMove(run, command)];
  run.emit({ type: 'InstanceModified', activate, terminate, ...(despite.length > 0 && { despite }) });
  setLocal(run, holder, variables);
  carryOutMove(run, move);
}

/** The variables are set first, so that the elements which get a token see them. */
export function modifyInstance(run: Run, command: Modify): void {
  const { activate = [], terminate = [], variables } = command;
  requireRunning(run.state);
  checkLocalVariables(run, holderOf(run, command), variables);
  if (activate.length + terminate.length > 0) {
    const trial = trialOf(run);
    moveTokens(trial, command, []);
    return moveTokens(run, command, checkGuards(run, planMove(run, command), trial, command));
  }
  if (isEmpty(variables)) {
    throw new Rejected(
      'invalid',
      'NOTHING_TO_MODIFY',
      'Give `variables` to set, or elements to `activate` or to `terminate`.',
    );
  }
  setLocal(run, holderOf(run, command), variables);
}
