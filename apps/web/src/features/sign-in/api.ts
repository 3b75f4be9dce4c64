import { defineApi } from '../../shared/api/client.ts';

export const api = defineApi({
  signIn: 'POST /session',
  signInByLink: 'POST /session:link',
});
