import { defineApi } from '../../../shared/api/client.ts';

export const api = defineApi({
  listProjects: 'GET /projects',
  createProject: 'POST /projects',
  getProject: 'GET /projects/{id}',
  renameProject: 'POST /projects/{id}/rename',
  deleteProject: 'POST /projects/{id}/delete',
  recoverProject: 'POST /projects/{id}/recover',
  purgeProject: 'POST /projects/{id}/purge',
  addProjectFiles: 'POST /projects/{id}/files',
  saveProjectFile: 'POST /projects/{id}/files:save',
  renameProjectFile: 'POST /projects/{id}/files:rename',
  deleteProjectFile: 'POST /projects/{id}/files:delete',
  saveProjectSample: 'POST /projects/{id}/samples:save',
  listProjectVersions: 'GET /projects/{id}/versions',
  createProjectVersion: 'POST /projects/{id}/versions',
  getProjectVersion: 'GET /projects/{id}/version',
  restoreProjectVersion: 'POST /projects/{id}/versions:restore',
  deleteProjectVersion: 'POST /projects/{id}/versions:delete',
  getKnownNames: 'GET /known-names',
});

export type ProjectApi = typeof api;
