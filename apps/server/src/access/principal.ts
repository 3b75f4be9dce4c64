import type { Role } from '@millrace/api';

/** Whoever sent a request. */
export interface Principal {
  /** As the history records it. */
  name: string;
  role: Role;
  /** Null for all namespaces. */
  namespaceId: number | null;
}
