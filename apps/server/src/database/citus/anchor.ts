/** A table with a row for each partition, which every distributed table lies beside. It holds no data. */
export const ANCHOR_SCHEMA = 'millrace_citus';
export const ANCHOR = `${ANCHOR_SCHEMA}.anchor`;
