import type { ProcessReleases, ReleaseRequest } from '@millrace/api';

export type Choice = Pick<ReleaseRequest, 'version' | 'canary'>;

export interface ShareChange {
  version: number;
  before: number;
  after: number;
}

export const isSuspendedAlone = ({ suspensions }: ProcessReleases, version: number | null): boolean =>
  suspensions.some((one) => one.version === version);

export const isSuspended = (releases: ProcessReleases, version: number): boolean =>
  isSuspendedAlone(releases, null) || isSuspendedAlone(releases, version);

export const choiceOf = ({ release }: ProcessReleases): Choice =>
  release ? { version: release.version, canary: release.canary ?? undefined } : { version: 'latest' };

export const isSameChoice = (one: Choice, other: Choice): boolean =>
  one.version === other.version &&
  one.canary?.version === other.canary?.version &&
  one.canary?.percent === other.canary?.percent;

/** The versions that take new starts now, or would under that choice. A suspended canary takes none. */
export function sharesUnder(releases: ProcessReleases, { version, canary }: Choice): ShareChange[] {
  const main = version === 'latest' ? releases.latestVersion : version;
  const ofCanary = canary && !isSuspendedAlone(releases, canary.version) ? canary.percent : 0;
  const shareOf = (one: number): number => (one === main ? 100 - ofCanary : one === canary?.version ? ofCanary : 0);
  return releases.versions
    .map((one) => ({ version: one.version, before: one.percent, after: shareOf(one.version) }))
    .filter((one) => one.before > 0 || one.after > 0 || one.version === canary?.version);
}

/** The running instances that suspending this version, or all, would hold; or that resuming it would let go. */
export function affectedBy(releases: ProcessReleases, scope: number | null): number {
  const isHeldAnyway = (version: number): boolean => isSuspendedAlone(releases, scope === null ? version : null);
  return releases.versions
    .filter(({ version }) => (scope === null || scope === version) && !isHeldAnyway(version))
    .reduce((sum, { running }) => sum + running, 0);
}
