/** A standby as its primary knows it. */
export interface Standby {
  /** That of its replication slot, or else its `application_name`. */
  name: string;
  isConnected: boolean;
  /** How far it has the log on disk, in bytes. Null if it has lost its place, or we may not see that. */
  position: number | null;
}

export interface Replication {
  /** How far the primary has the log on disk. Every acknowledged commit is before that. */
  position: number;
  standbys: Standby[];
}

// Any user may read a slot, and it stays while its standby is away, which is when the lag matters most. A sender's
// position takes the role pg_monitor. Senders that share a name count as the one that is furthest behind.
export const READ_REPLICATION = `
  SELECT (pg_current_wal_flush_lsn() - '0/0')::float8 AS position,
    coalesce(json_agg(standby ORDER BY name), '[]') AS standbys
  FROM (
    SELECT name, bool_and(active) AS "isConnected", CASE WHEN count(lsn) = count(*) THEN min(lsn) - '0/0' END AS position
    FROM (
      SELECT slot_name::text AS name, active, restart_lsn AS lsn
      FROM pg_replication_slots WHERE slot_type = 'physical' AND NOT temporary
      UNION ALL
      SELECT application_name, true, flush_lsn FROM pg_stat_replication sender
      WHERE application_name <> 'pg_basebackup' AND NOT EXISTS (SELECT FROM pg_replication_slots WHERE active_pid = sender.pid)
    ) known GROUP BY name
  ) standby`;

export const bytesBehind = (primary: Replication, { position }: Standby): number | null =>
  position === null ? null : Math.max(0, primary.position - position);
