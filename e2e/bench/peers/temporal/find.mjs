import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export function findTemporal({ TEMPORAL_BIN: named, PATH = '' } = process.env) {
  if (named && !existsSync(named)) throw new Error(`TEMPORAL_BIN names ${named}, which does not exist. Correct it.`);
  return (
    named ||
    PATH.split(delimiter)
      .map((folder) => join(folder, 'temporal'))
      .find((file) => existsSync(file))
  );
}
