import { defineApi } from '../../shared/api/client.ts';

export const api = defineApi({
  getProfile: 'GET /profile',
  changePassword: 'POST /profile/password',
  listOwnSessions: 'GET /profile/sessions',
  endOwnSessions: 'POST /profile/sessions:end',
  setOwnAbsence: 'POST /profile/absence',
  endOwnAbsence: 'POST /profile/absence:end',
  getMailPreference: 'GET /mail-preference',
  setMailPreference: 'POST /mail-preference',
});

export const PROFILE = ['profile'];
