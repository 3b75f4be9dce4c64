import type { ResetPreview } from '@millrace/api';
import type { Principal } from '../access/principal.ts';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import type { Decider } from '../write-path/decider.ts';
import type { Request } from '../write-path/orders.ts';

/** What an action is carried out with, inside a batch of the write path. */
export interface Scene {
  decider: Decider;
  copy: InstanceCopy;
  /** The sender of its command. */
  request: Request;
  principal: Principal;
  /** For the preview of a modification: its guards are recorded, but do not stop it. */
  passesGuards?: boolean;
}

/** What only a reset has to tell. */
export interface Performed {
  successor: InstanceCopy;
  reset: ResetPreview;
}
