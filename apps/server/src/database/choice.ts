import { causeOf } from './errors.ts';
import type { Sighting } from './probe.ts';

export type Report = Sighting | { failure: unknown };

export const IS_STANDBY = 'it is a standby';

/** Which host to use. It remembers the latest promotion that it has seen, and never goes back to before that. */
export class Choice {
  private timeline = 0;

  constructor(private readonly allowsStandby: boolean) {}

  /** Of equals, it stays with the one in use, or else takes the first. */
  among<Host extends { report: Report }>(hosts: Host[], inUse: Host | undefined): Host | undefined {
    const fit = [...(inUse ? [inUse] : []), ...hosts].flatMap((host) =>
      'failure' in host.report || this.objectionTo(host.report) ? [] : [{ host, ...host.report }],
    );
    const [best] = fit.sort(
      (one, other) => Number(other.takesWrites) - Number(one.takesWrites) || other.timeline - one.timeline,
    );
    this.timeline = Math.max(this.timeline, best?.timeline ?? 0);
    return best?.host;
  }

  objectionTo(report: Report): string | undefined {
    if ('failure' in report) return causeOf(report.failure);
    if (!report.takesWrites) {
      if (this.allowsStandby) return undefined;
      return report.isStandby ? IS_STANDBY : 'it is read-only (default_transaction_read_only)';
    }
    if (report.timeline >= this.timeline) return undefined;
    return (
      `it is a former primary, on timeline ${report.timeline} where ${this.timeline} has been seen ` +
      '(if it is meant to be the primary again, restart this node)'
    );
  }

  forget(): void {
    this.timeline = 0;
  }
}
