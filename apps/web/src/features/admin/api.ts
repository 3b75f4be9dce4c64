import type { Group, Page } from '@millrace/api';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { defineApi } from '../../shared/api/client.ts';
import { refresh } from '../../shared/api/query-client.ts';
import { refreshSession } from '../../shared/session/session.ts';

export const api = defineApi({
  listUsers: 'GET /users',
  createUser: 'POST /users',
  getUser: 'GET /users/{username}',
  updateUser: 'POST /users/{username}',
  createSignInLink: 'POST /users/{username}/link',
  listUserSessions: 'GET /users/{username}/sessions',
  endUserSessions: 'POST /users/{username}/sessions:end',
  setUserAbsence: 'POST /users/{username}/absence',
  endUserAbsence: 'POST /users/{username}/absence:end',
  listGroups: 'GET /groups',
  saveGroup: 'POST /groups',
  deleteGroup: 'POST /groups/{name}/delete',
  listApiKeys: 'GET /api-keys',
  createApiKey: 'POST /api-keys',
  revokeApiKey: 'POST /api-keys/{id}/revoke',
});

export const ADMIN = 'admin';

/** Any change may be to the administrator's own roles or groups. */
export const refreshAll = (): Promise<unknown> => Promise.allSettled([refreshSession(), refresh([ADMIN])]);

export const useGroups = (): UseQueryResult<Page<Group>> =>
  useQuery({ queryKey: [ADMIN, 'groups'], queryFn: () => api('listGroups') });
