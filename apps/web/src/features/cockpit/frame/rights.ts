import { hasRole, useSession } from '../../../shared/session/session.ts';

/** Analysts and viewers only look. */
export const useMayMend = (): boolean => hasRole(useSession(), 'operator');
