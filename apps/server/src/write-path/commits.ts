import { EventEmitter } from 'node:events';
import type { InstanceState } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import type { CockpitNews } from '../inbox/live/cockpit-news.ts';
import type { News as InboxNews } from '../inbox/live/news.ts';
import type { Move } from '../set-aside/moves.ts';

/** A kind of job that a poll can ask for. */
export interface JobKind {
  namespaceId: number;
  taskQueue: string;
  type: string;
}

/** A run that has closed. */
export interface Closing {
  /** By `workflowName`. */
  name: string;
  /** Known only on the node that committed it, and only if no later run came with that commit. */
  key?: string;
  state?: InstanceState;
}

interface News {
  /** These lanes of a partition have new follow-ups. */
  lanes: [partition: number, lanes: string[]];
  /** Something falls due at this time. */
  due: [at: number];
  /** Jobs of a partition may be waiting for a worker. */
  jobs: [partition: number];
  /** Jobs of a partition that no poll could have may be free now, for the polls of this node too. */
  room: [partition: number];
  closed: [closings: Closing[]];
  /** An instance is no longer set aside. */
  takenBack: [move: Move];
  /** The outbox of mail has new rows. */
  mail: [];
  /** Tasks, incidents or requests have changed. */
  inbox: [news: InboxNews[]];
  /** Something that the cockpit shows has changed. */
  cockpit: [news: CockpitNews];
  /** The same, gathered. */
  cockpitDigest: [news: CockpitNews[]];
}

/** Tells this node's background work what has just been committed. It only saves time: sweeps find the same. */
@Injectable()
export class Commits extends EventEmitter<News> {}
