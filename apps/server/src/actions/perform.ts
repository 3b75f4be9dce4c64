import type { ActionOf, InstanceAction } from '@millrace/api';
import type { InstanceCommand } from '@millrace/engine';
import { menderOf, whoOf } from '../inbox/actors.ts';
import { migrationOf } from '../migration/command.ts';
import { mend, retrySetAside, terminateSetAside } from '../set-aside/mending.ts';
import { resetInstance } from './reset.ts';
import { resolutionOf } from './resolve.ts';
import type { Performed, Scene } from './scene.ts';
import { firingOf, reschedulingOf } from './timers.ts';

function modificationOf({ principal, passesGuards }: Scene, action: ActionOf<'modify'>): InstanceCommand {
  const { variables = {}, despite } = action;
  return { ...action, type: 'Modify', variables, despite: passesGuards ? 'all' : despite, by: menderOf(principal) };
}

async function commandFor(scene: Scene, action: Exclude<InstanceAction, { type: 'reset' }>): Promise<InstanceCommand> {
  switch (action.type) {
    case 'resolve':
      return resolutionOf(scene, action);
    case 'modify':
      return modificationOf(scene, action);
    case 'fireTimer':
      return firingOf(scene, action);
    case 'rescheduleTimer':
      return reschedulingOf(scene, action);
    case 'signal':
      return { type: 'Signal', name: action.name, variables: action.input ?? {} };
    case 'migrate':
      return migrationOf(scene.decider, scene.copy, { ...action, by: menderOf(scene.principal) });
    case 'cancel':
      return { type: 'Cancel', by: whoOf(scene.principal) };
    case 'terminate':
      return { type: 'Terminate' };
  }
}

async function performAsUsual(scene: Scene, action: InstanceAction): Promise<Performed | undefined> {
  if (action.type === 'reset') return resetInstance(scene, action);
  await scene.decider.apply(scene.copy, await commandFor(scene, action), scene.request);
  return undefined;
}

/** A refusal is thrown, and has changed nothing. */
export function perform(scene: Scene, action: InstanceAction): Promise<Performed | undefined> {
  if (scene.copy.isSetAside && action.type === 'terminate') return terminateSetAside(scene);
  if (scene.copy.isSetAside && action.type === 'resolve') return retrySetAside(scene, action);
  return mend(scene, () => performAsUsual(scene, action));
}
