import { useState } from 'react';
import type { InstanceShot, Snapshot } from './snapshot.ts';

/** What of a run is shown. */
export interface Attention {
  /** The key of the offer that is open. */
  offer?: string;
  file?: string;
  elementId?: string;
  instance?: InstanceShot;
}

/** After a move, it is on what there is to do next, also in a called process. Otherwise on the last thing that happened. */
export function attentionOn({ offers, instances, chapters }: Snapshot, key?: string): Attention {
  const offer = offers.find((each) => each.key === key) ?? offers[0];
  const place = offer ?? chapters.at(-1)?.happenings.findLast(({ kind }) => kind !== 'ended' && kind !== 'started');
  const instance = offer
    ? instances.find((each) => each.key === offer.instance)
    : (instances.findLast(({ file, status }) => file === instances[0]?.file && status !== 'continued') ?? instances[0]);
  const file = offer?.file ?? instance?.file;
  return { offer: offer?.key, file, elementId: place?.file === file ? place?.elementId : undefined, instance };
}

/** The analyst may look elsewhere until the next move. */
export function useAttention(snapshot: Snapshot): [Attention, (change: Attention) => void] {
  const [chosen, setChosen] = useState<{ snapshot: Snapshot; attention: Attention }>();
  const attention = chosen?.snapshot === snapshot ? chosen.attention : attentionOn(snapshot);
  return [attention, (change) => setChosen({ snapshot, attention: { ...attention, ...change } })];
}
