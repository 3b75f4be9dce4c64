import { EventEmitter } from 'node:events';
import type { LeasedJob } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { Shutdown } from '../support/shutdown.ts';
import type { JobKind } from '../write-path/commits.ts';
import { Backlogs } from './backlogs.ts';
import { Haul } from './haul.ts';

export interface PollRequest {
  namespace: Namespace;
  taskQueue: string;
  types: string[];
  fetchVariables: string[] | undefined;
  worker: string;
  buildId: string | undefined;
  max: number;
  leaseMs: number;
  waitMs: number;
  hangUp: AbortSignal;
  /** It came with completions, and goes before the others: it takes the place of those jobs, and cannot wait. */
  isRefill: boolean;
}

export interface Poll extends PollRequest {
  group: PollGroup;
  haul: Haul;
  /** By `performance.now()`. */
  arrivedAt: number;
  isOverdue: boolean;
  /** Runs while it waits for one partition, though another could answer it. */
  patience?: NodeJS.Timeout;
  /** Why one of its partitions could not be looked in. It is the answer, unless another has jobs. */
  failure?: { error: unknown };
  end(this: void, result: LeasedJob[] | { error: unknown }): void;
}

/** Polls that ask for the same jobs, and can be served by one look. */
export interface PollGroup extends Pick<PollRequest, 'namespace' | 'taskQueue' | 'types' | 'fetchVariables'> {
  name: string;
  /** Oldest first. */
  polls: Set<Poll>;
  /** The partitions that may hold jobs for it. */
  due: Set<number>;
  /** `Polls.looks` as it was when the group was last looked for. */
  lastLook: number;
  /** Set while a rate holds its jobs back. */
  alarm?: NodeJS.Timeout;
}

/** Longer waits need no alarm yet, because every group looks again every few seconds. */
const MAX_ALARM_MS = 60_000;

const waitingSince = ({ polls: [oldest] }: PollGroup): number => oldest?.arrivedAt ?? 0;

const wantsAny = ({ namespace, taskQueue, types }: PollGroup, kinds: JobKind[]): boolean =>
  kinds.some((job) => job.namespaceId === namespace.id && job.taskQueue === taskQueue && types.includes(job.type));

/** The workers that wait on this node. `due` asks the write path to look for their jobs in its next commit. */
@Injectable()
export class Polls extends EventEmitter<{ due: [partition: number] }> {
  readonly backlogs = new Backlogs();
  /** Counts the calls of `takeDue`, so that a transaction can tell whether another has looked beside it. */
  looks = 0;
  private readonly groups = new Map<string, PollGroup>();

  constructor(private readonly shutdown: Shutdown) {
    super();
    shutdown.signal.addEventListener('abort', () => {
      for (const { polls } of this.groups.values()) for (const poll of polls) this.review(poll);
    });
  }

  get size(): number {
    return [...this.groups.values()].reduce((count, { polls }) => count + polls.size, 0);
  }

  /** `best` has the keys of the jobs that it should get, if they may lie in several partitions. */
  wait(request: PollRequest, best?: string[]): Promise<LeasedJob[]> {
    const { namespace, taskQueue, fetchVariables, waitMs, hangUp } = request;
    const types = [...new Set(request.types)].sort();
    const name = JSON.stringify([namespace.id, taskQueue, types, fetchVariables]);
    const group = this.groups.get(name) ?? {
      name,
      namespace,
      taskQueue,
      types,
      fetchVariables,
      polls: new Set(),
      due: new Set(),
      lastLook: 0,
    };
    this.groups.set(name, group);

    return new Promise((resolve, reject) => {
      const poll: Poll = {
        ...request,
        group,
        haul: new Haul(request, namespace.partitions, best),
        arrivedAt: performance.now(),
        isOverdue: waitMs === 0,
        end: (result) => {
          if (!group.polls.delete(poll)) return;
          clearTimeout(timer);
          clearTimeout(poll.patience);
          if (group.polls.size === 0) {
            this.groups.delete(name);
            clearTimeout(group.alarm);
          }
          if ('error' in result) reject(result.error);
          else resolve(result);
        },
      };
      const timer = setTimeout(() => this.review(Object.assign(poll, { isOverdue: true })), waitMs);
      hangUp.addEventListener('abort', () => this.review(poll));
      group.polls.add(poll);
      this.review(poll);
      this.lookFor(poll);
      if (poll.haul.isChoosy) this.losePatience(poll);
    });
  }

  /** Answers a poll with what it has, if it has no more to wait for. */
  review(poll: Poll): void {
    const { haul, failure, hangUp } = poll;
    const hasWaited = (poll.isOverdue || failure !== undefined) && haul.unseen.size === 0;
    const isOver = haul.isComplete || hasWaited || hangUp.aborted || this.shutdown.signal.aborted;
    if (isOver && !haul.isReserved) poll.end(haul.size > 0 ? haul.jobs : (failure ?? []));
    else if (haul.hasSeenPreferred) this.lookFurther(poll);
  }

  /** Ends a poll's reservation in one partition, with the jobs that were committed for it. */
  settle(poll: Poll, partition: number, jobs: LeasedJob[]): void {
    const { group, haul } = poll;
    const hasRoomAgain = haul.settle(partition, jobs);
    this.review(poll);
    if (hasRoomAgain) for (const other of haul.unseen) if (other !== partition) this.markDue(group, other);
    if (jobs.length > 0 && jobs.length === haul.size) this.losePatience(poll);
  }

  markDue(group: PollGroup, partition: number): void {
    if (group.polls.size === 0) return;
    group.due.add(partition);
    this.emit('due', partition);
  }

  /** Replaces the group's alarm: the latest look knows best when a rate has room. */
  markDueIn(group: PollGroup, delayMs: number): void {
    clearTimeout(group.alarm);
    if (delayMs > MAX_ALARM_MS || group.polls.size === 0) return;
    const ring = (): void => {
      for (const partition of group.namespace.partitions) this.markDue(group, partition);
    };
    group.alarm = setTimeout(ring, Math.max(1, delayMs));
  }

  /** Has everyone look again: in one partition, or in all. */
  lookAgain(only?: number): void {
    for (const group of this.groups.values()) {
      const { partitions } = group.namespace;
      for (const partition of partitions.filter((one) => one === (only ?? one))) {
        // So a poll that is woken for several partitions at once takes from them all.
        for (const { haul, isOverdue } of partitions.length > 1 ? group.polls : []) {
          if (!isOverdue && haul.size === 0) haul.unseen.add(partition);
        }
        this.markDue(group, partition);
      }
    }
  }

  /**
   * After a commit. A group that another transaction has looked for meanwhile could not see this one's new jobs, and passed
   * over what it had locked. `began` is `looks` as it was then, and `own` is this one's look.
   */
  lookAgainAfter(partition: number, began: number, own: number): void {
    for (const group of this.groups.values()) {
      if (group.lastLook > began && group.lastLook !== own) this.markDue(group, partition);
    }
  }

  isAnyDue(partition: number): boolean {
    return [...this.groups.values()].some(({ due }) => due.has(partition));
  }

  /**
   * The groups to look for in this partition, given the jobs that its transaction has just put on offer. They come by
   * namespace, as locks must be taken, and then the longest waiting first, so that groups under one limit take turns.
   */
  takeDue(partition: number, offered: JobKind[]): PollGroup[] {
    this.looks++;
    const due = [...this.groups.values()].filter((group) => group.due.delete(partition) || wantsAny(group, offered));
    for (const group of due) group.lastLook = this.looks;
    return due.sort((one, other) => one.namespace.id - other.namespace.id || waitingSince(one) - waitingSince(other));
  }

  fail(partition: number, error: unknown): void {
    for (const { namespace, polls } of this.groups.values()) {
      if (!namespace.partitions.includes(partition)) continue;
      for (const poll of polls) {
        poll.failure = { error };
        poll.haul.unseen.delete(partition);
        this.review(poll);
      }
    }
  }

  private lookFor({ group, haul }: Poll): void {
    for (const partition of haul.whereToLook) this.markDue(group, partition);
  }

  private lookFurther(poll: Poll): void {
    poll.haul.takeAny();
    this.lookFor(poll);
  }

  /** So that a partition that has stalled holds up neither the jobs that the poll has, nor those of the others. */
  private losePatience(poll: Poll): void {
    const { group, haul } = poll;
    if (!group.polls.has(poll)) return;
    clearTimeout(poll.patience);
    poll.patience = setTimeout(() => {
      if (haul.size > 0) haul.unseen.clear();
      else if (haul.isChoosy) this.lookFurther(poll);
      this.review(poll);
    }, haul.patienceMs);
  }
}
