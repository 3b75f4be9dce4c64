/** `INSTALLATION:EPOCH`, on every answer. A promotion of a standby, or a restore, raises the epoch. */
export const EPOCH_HEADER = 'millrace-epoch';

function parse(header: string | undefined): { installation: string; epoch: number } | undefined {
  const [, installation, epoch] = /^([\da-f-]{36}):([1-9]\d{0,9})$/.exec(header ?? '') ?? [];
  return installation ? { installation, epoch: Number(epoch) } : undefined;
}

/** How an answer's epoch stands to the one that was seen before. Those of two installations are `unrelated`. */
export function compareEpochs(
  header: string | undefined,
  seen: string | undefined,
): 'missing' | 'unrelated' | 'older' | 'same' | 'newer' {
  if (header !== undefined && header === seen) return 'same';
  const [theirs, ours] = [parse(header), parse(seen)];
  if (!theirs) return 'missing';
  if (theirs.installation !== ours?.installation) return 'unrelated';
  return theirs.epoch < ours.epoch ? 'older' : 'newer';
}
