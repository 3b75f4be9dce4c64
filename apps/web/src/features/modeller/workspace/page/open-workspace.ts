import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useRouter } from '@tanstack/react-router';
import { randomId } from '../../../../shared/api/send.ts';
import { currentSession } from '../../../../shared/session/session.ts';
import { saveBeforeSignOut, unsavedKey } from '../../../../shared/session/unsaved-work.ts';
import { api } from '../api.ts';
import { Drafts } from '../drafts.ts';
import { Workspace, type Surroundings } from '../workspace.ts';

/** The last moment at which an editor can hand over what it holds back. */
function guardAgainstLeaving(workspace: Workspace): void {
  const flush = (): void => void workspace.flush();
  document.addEventListener('visibilitychange', flush);
  addEventListener('pagehide', flush);
  addEventListener('beforeunload', (event) => {
    flush();
    if (!workspace.standing.get().areDraftsKept) event.preventDefault();
  });
  saveBeforeSignOut({ save: workspace.save, isSaved: () => workspace.standing.get().isSaved });
}

/** A workspace lasts as long as the page, so that it goes on saving after one has left the project. */
export function useOpenWorkspace(id: string): UseQueryResult<Workspace> {
  const router = useRouter();
  const navigate: Surroundings['navigate'] = (file, search) =>
    file === undefined
      ? router.navigate({ to: '/modeller/$project', params: { project: id }, search })
      : router.navigate({ to: '/modeller/$project/$file', params: { project: id, file }, search });
  return useQuery({
    queryKey: ['modeller-workspace', id],
    staleTime: 'static',
    gcTime: Infinity,
    structuralSharing: false,
    queryFn: async () => {
      const project = await api('getProject', { id });
      const drafts = new Drafts(() => localStorage, unsavedKey(currentSession(), `project:${id}`), randomId());
      const workspace = new Workspace(project, { api, drafts, navigate });
      guardAgainstLeaving(workspace);
      return workspace;
    },
  });
}
