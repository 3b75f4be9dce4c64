import { Injectable } from '@nestjs/common';
import type { Sql } from '../../database/sql.ts';
import { IncidentGroups } from '../../incidents/incident-groups.ts';
import { Limits } from '../../limits.ts';
import { Clock } from '../../time/clock.ts';
import type { Rule } from '../rules.repository.ts';
import { firing, type Finding } from '../watch.ts';
import { findFailureShares } from './failure-share.ts';
import { findLongWaits, findUnserved } from './jobs.ts';
import { findParked } from './parked.ts';
import { findPastTarget } from './past-target.ts';

@Injectable()
export class Conditions {
  private readonly upSince = performance.now();

  constructor(
    private readonly groups: IncidentGroups,
    private readonly clock: Clock,
    private readonly limits: Limits,
  ) {}

  /** Gives nothing if this node cannot tell yet. */
  async find(sql: Sql, { namespaceId, condition, watch }: Rule, now: number): Promise<Finding[] | undefined> {
    const scene = { sql, namespaceId, now };
    const { workerSilenceMs } = this.limits;
    switch (condition.type) {
      case 'parked':
      case 'parkedTooLong':
        return findParked(scene, condition, this.groups, firing(watch));
      case 'pastTarget':
        return findPastTarget(scene, condition);
      case 'failureShare':
        return findFailureShares(scene, condition, firing(watch));
      case 'longWait':
        return findLongWaits(scene, condition);
      case 'noWorker': {
        // After downtime every worker looks gone, until it has had the time to come back.
        const isTooSoon = !this.clock.isStopped && performance.now() - this.upSince < workerSilenceMs;
        return isTooSoon ? undefined : findUnserved(scene, condition, workerSilenceMs);
      }
    }
  }
}
