import { ApiError } from '../http/api-error.ts';
import { lastKeyOf } from '../storage/keys.ts';

export const INSTANCE_SET_ASIDE = 'INSTANCE_SET_ASIDE';

/** It lasts only until the instance is taken back, so no receipt keeps it. */
export class SetAsideRefusal extends ApiError {
  constructor(
    readonly instanceKey: string,
    next = `Send this again once its owner has retried its incident, ${lastKeyOf(instanceKey)}.`,
  ) {
    super(409, INSTANCE_SET_ASIDE, `Millrace failed on this instance, and has set it aside. ${next}`);
  }
}
