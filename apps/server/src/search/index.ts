import type { Feature } from '../feature.ts';
import { FiltersService } from './filters.service.ts';
import { SavedViews } from './saved-views.ts';
import { SearchController } from './search.controller.ts';
import { Selections } from './selections.ts';
import { WorkflowSearch } from './workflow-search.ts';

export const search: Feature = {
  controllers: [SearchController],
  providers: [FiltersService, SavedViews, Selections, WorkflowSearch],
};
