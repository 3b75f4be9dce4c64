const MAX_MARKS = 1000;

/**
 * When the primary's log stood where. PostgreSQL's own `flush_lag` stops growing when a standby stalls and vanishes when
 * it is cut off, so the time that a standby lacks is worked out from these.
 */
export class LogTimes {
  /** Oldest first. `at` is the last time at which the log was seen to end at `position`. */
  private marks: { at: number; position: number }[] = [];
  private since: number | undefined;

  note(at: number, position: number): void {
    this.since ??= at;
    // The log is shorter after a failover.
    this.marks = this.marks.filter((mark) => mark.position < position);
    // Thinning can only make a lag look longer.
    if (this.marks.length >= MAX_MARKS) {
      this.marks = this.marks.filter((_, index) => index % 2 === 0 || index > MAX_MARKS / 2);
    }
    this.marks.push({ at, position });
  }

  /** The time since a log that ends at `position` was last whole; or since the first note, if it never was. */
  lagMs(position: number): number {
    const now = this.marks.at(-1)?.at ?? 0;
    return now - (this.marks.findLast((mark) => mark.position <= position)?.at ?? this.since ?? now);
  }

  /** Forgets what no standby at or past `position` needs. */
  forgetBefore(position: number): void {
    this.marks.splice(
      0,
      this.marks.findLastIndex((mark) => mark.position <= position),
    );
  }
}
