import type { ResponseOf } from '@millrace/api';
import { Controller, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { csvOf } from '../http/csv.ts';
import { sendStream } from '../http/download.ts';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { allPages } from '../http/paging.ts';
import { csvColumns } from './csv-columns.ts';
import { FiltersService } from './filters.service.ts';
import { SavedViews } from './saved-views.ts';
import { WorkflowSearch } from './workflow-search.ts';

@Controller()
export class SearchController {
  constructor(
    private readonly searches: WorkflowSearch,
    private readonly filters: FiltersService,
    private readonly views: SavedViews,
  ) {}

  @Endpoint('searchWorkflows')
  search(@Input() { namespace, body }: Call<'searchWorkflows'>): Promise<ResponseOf<'searchWorkflows'>> {
    return this.searches.search(namespace, body);
  }

  @Endpoint('countWorkflows')
  count(@Input() { namespace, body }: Call<'countWorkflows'>): Promise<ResponseOf<'countWorkflows'>> {
    return this.searches.count(namespace, body);
  }

  @Endpoint('exportWorkflows')
  async export(@Input() call: Call<'exportWorkflows'>, @Res() reply: FastifyReply): Promise<void> {
    const columns = csvColumns(await this.filters.attributes(call.namespace));
    const pages = allPages(call, (paging) => this.searches.search(call.namespace, { ...call.query, ...paging }));
    await sendStream(reply, 'instances.csv', csvOf(columns, pages));
  }

  @Endpoint('listSearchFields')
  fields(@Input() { namespace }: Call<'listSearchFields'>): Promise<ResponseOf<'listSearchFields'>> {
    return this.filters.fields(namespace);
  }

  @Endpoint('checkFilter')
  check(@Input() { namespace, body }: Call<'checkFilter'>): Promise<ResponseOf<'checkFilter'>> {
    return this.filters.check(namespace, body.filter);
  }

  @Endpoint('listViews')
  listViews(@Input() call: Call<'listViews'>): Promise<ResponseOf<'listViews'>> {
    return this.views.list(call);
  }

  @Endpoint('saveView')
  saveView(@Input() call: Call<'saveView'>): Promise<ResponseOf<'saveView'>> {
    return this.views.save(call);
  }

  @Endpoint('removeView')
  removeView(@Input() call: Call<'removeView'>): Promise<ResponseOf<'removeView'>> {
    return this.views.remove(call);
  }
}
