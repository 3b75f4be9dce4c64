import { InitialSchema } from './1798156800000-initial-schema.ts';
import { Accounts } from './1798156800001-accounts.ts';
import { Inbox } from './1798156800002-inbox.ts';
import { Mail } from './1798156800003-mail.ts';
import { Projects } from './1798156800004-projects.ts';
import { Audit } from './1798156800005-audit.ts';
import { Search } from './1798156800006-search.ts';
import { Tallies } from './1798156800007-tallies.ts';
import { Releases } from './1798156800008-releases.ts';
import { Bulk } from './1798156800009-bulk.ts';
import { Alerts } from './1798156800010-alerts.ts';
import { Installation } from './1798156800011-installation.ts';
import { SetAside } from './1798156800012-set-aside.ts';
import { Restorations } from './1798156800013-restorations.ts';
import { CommitMarks } from './1798156800014-commit-marks.ts';

/** Oldest first. A released migration never changes. */
export const migrations = [
  InitialSchema,
  Accounts,
  Inbox,
  Mail,
  Projects,
  Audit,
  Search,
  Tallies,
  Releases,
  Bulk,
  Alerts,
  Installation,
  SetAside,
  Restorations,
  CommitMarks,
];
