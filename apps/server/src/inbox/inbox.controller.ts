import type { ResponseOf } from '@millrace/api';
import { Controller, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { InboxLists } from './lists/inbox-lists.ts';
import { SavedFilters } from './lists/saved-filters.ts';
import { Watchers } from './live/watchers.ts';

@Controller()
export class InboxController {
  constructor(
    private readonly lists: InboxLists,
    private readonly filters: SavedFilters,
    private readonly watchers: Watchers,
  ) {}

  @Endpoint('searchInbox')
  search(@Input() call: Call<'searchInbox'>): Promise<ResponseOf<'searchInbox'>> {
    return this.lists.search(call);
  }

  @Endpoint('countInbox')
  count(@Input() call: Call<'countInbox'>): Promise<ResponseOf<'countInbox'>> {
    return this.lists.count(call);
  }

  @Endpoint('listInboxFilters')
  listFilters(@Input() call: Call<'listInboxFilters'>): Promise<ResponseOf<'listInboxFilters'>> {
    return this.filters.list(call);
  }

  @Endpoint('saveInboxFilter')
  saveFilter(@Input() call: Call<'saveInboxFilter'>): Promise<ResponseOf<'saveInboxFilter'>> {
    return this.filters.save(call);
  }

  @Endpoint('removeInboxFilter')
  removeFilter(@Input() call: Call<'removeInboxFilter'>): Promise<ResponseOf<'removeInboxFilter'>> {
    return this.filters.remove(call);
  }

  @Endpoint('watchInbox')
  watch(@Input() call: Call<'watchInbox'>, @Res() reply: FastifyReply): void {
    this.watchers.watch(call, reply);
  }
}
