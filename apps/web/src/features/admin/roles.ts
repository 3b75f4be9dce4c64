import type { Role } from '@millrace/api';

/** From the everyday to the powerful. The compiler sees to it that none is missing. */
const ORDER: Record<Role, null> = {
  requester: null,
  approver: null,
  viewer: null,
  analyst: null,
  operator: null,
  worker: null,
  admin: null,
};

export const ALL_ROLES = Object.keys(ORDER) as Role[];
