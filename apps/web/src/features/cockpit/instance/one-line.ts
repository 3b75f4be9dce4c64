import type { Json } from '@millrace/api';

/** JSON with spaces between its parts. A line break in a text is escaped, so it stays. */
export const oneLine = (value: Json): string => JSON.stringify(value, null, 1).replaceAll(/\n */g, ' ');
