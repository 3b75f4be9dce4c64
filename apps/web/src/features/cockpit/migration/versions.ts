import type { ProcessReleases } from '@millrace/api';

type Known = Pick<ProcessReleases, 'latestVersion'> & { versions: { version: number; running: number }[] };

const numberIn = (text = ''): number | undefined => (/^[1-9]\d{0,8}$/.test(text) ? Number(text) : undefined);

/** What the address leaves open: from the newest other version that has instances, to the latest. */
export function chooseVersions(known: Known, given: { from?: string; to?: string }): { from: number; to: number } {
  const { latestVersion, versions } = known;
  const asked = numberIn(given.from);
  const to = numberIn(given.to) ?? (asked === latestVersion ? Math.max(1, latestVersion - 1) : latestVersion);
  const others = versions.filter(({ version }) => version !== to);
  return { from: asked ?? (others.find(({ running }) => running > 0) ?? others[0])?.version ?? to, to };
}
