import type { InboxItem, Page } from '@millrace/api';
import type { QueryKey } from '@tanstack/react-query';
import { queryClient, refresh } from '../../shared/api/query-client.ts';

export const COUNTS = ['inbox', 'counts'];
export const LISTS = ['inbox', 'list'];
export const ITEMS = ['inbox', 'item'];

const PAUSE_MS = 300;

/** However many changes come, one read is under way at a time, and one more follows the last of them. */
function refresher(queryKey: QueryKey): () => void {
  let [isWanted, isRunning] = [false, false];
  const run = async (): Promise<void> => {
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await refresh(queryKey);
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    isRunning = false;
  };
  return () => {
    isWanted = true;
    if (!isRunning) void run();
  };
}

export const refreshCounts = refresher(COUNTS);
export const refreshList = refresher(LISTS);
export const refreshItem = refresher(ITEMS);

/** After an action of one's own. It resolves once the open item is up to date. */
export function refreshAll(): Promise<void> {
  refreshCounts();
  refreshList();
  return queryClient.invalidateQueries({ queryKey: ITEMS });
}

/** Takes what has been dealt with off the list, without waiting to read it again. */
export function strikeOff(keys: string[]): void {
  queryClient.setQueriesData<Page<InboxItem>>(
    { queryKey: LISTS },
    (page) => page && { ...page, items: page.items.filter(({ key, ending }) => ending || !keys.includes(key)) },
  );
  refreshCounts();
  refreshList();
}
