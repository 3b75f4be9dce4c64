import type { Feature } from '../feature.ts';
import { Attachments } from './cases/attachments.ts';
import { CasesController } from './cases/cases.controller.ts';
import { Comments } from './cases/comments.ts';
import { Contributions } from './cases/contributions.ts';
import { Diagrams } from './cases/diagrams.ts';
import { Places } from './cases/places.ts';
import { Timelines } from './cases/timeline.ts';
import { InboxController } from './inbox.controller.ts';
import { InboxLists } from './lists/inbox-lists.ts';
import { InboxItems } from './lists/items.ts';
import { SavedFilters } from './lists/saved-filters.ts';
import { CockpitDigest } from './live/cockpit-news.ts';
import { Watchers } from './live/watchers.ts';

export const inbox: Feature = {
  controllers: [CasesController, InboxController],
  providers: [
    Attachments,
    CockpitDigest,
    Comments,
    Contributions,
    Diagrams,
    Places,
    Timelines,
    InboxItems,
    InboxLists,
    SavedFilters,
    Watchers,
  ],
};
