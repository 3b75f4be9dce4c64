import type { Page } from '@millrace/api';

/**
 * Every item of a list, a page at a time.
 *
 *     for await (const task of paginate((cursor) => millrace.searchTasks({ cursor }))) console.log(task.name);
 */
export async function* paginate<Item>(readPage: (cursor?: string) => Promise<Page<Item>>): AsyncGenerator<Item> {
  let cursor: string | undefined;
  do {
    const { items, next } = await readPage(cursor);
    yield* items;
    cursor = next ?? undefined;
  } while (cursor !== undefined);
}
