import type { ActionOf } from '@millrace/api';
import { ApiError } from '../http/api-error.ts';
import type { Performed, Scene } from './scene.ts';

export function resetInstance(_scene: Scene, _action: ActionOf<'reset'>): Promise<Performed> {
  throw new ApiError(501, 'NOT_IMPLEMENTED', 'This server cannot reset an instance yet.');
}
