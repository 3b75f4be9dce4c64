import { parseInstant } from '@millrace/bpmn';
import { attempt } from './durations.ts';

/** What a zone's clocks show, in the form of a `datetime-local` input. The zone is a name, or an offset. */
export interface Moment {
  local: string;
  zone: string;
}

export const ownZone = (): string => new Intl.DateTimeFormat().resolvedOptions().timeZone;

const MOMENT = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d)(:\d\d)?)?(Z|[+-]\d\d:\d\d)?(?:\[([\w/+-]+)\]|@([\w/+-]+))?$/;

export function printMoment({ local, zone }: Moment): string {
  if (local === '') return '';
  const time = /T\d\d:\d\d$/.test(local) ? `${local}:00` : local;
  return time + (zone === 'UTC' ? 'Z' : /^[+-]/.test(zone) ? zone : `[${zone}]`);
}

/** Nothing if a date, a time and a zone cannot say it. */
export function parseMoment(text: string): Moment | undefined {
  if (text.trim() === '') return { local: '', zone: ownZone() };
  const [, date, time = '00:00', seconds = ':00', offset, bracketed, named] = MOMENT.exec(text.trim()) ?? [];
  const instant = attempt(() => parseInstant(text));
  if (date === undefined || typeof instant !== 'number') return undefined;
  const local = `${date}T${time}${seconds === ':00' ? '' : seconds}`;
  // An offset outranks a zone, so the zone is shown only if the two agree.
  return [bracketed ?? named, offset === 'Z' ? undefined : offset, 'UTC']
    .flatMap((zone) => (zone ? { local, zone } : []))
    .find((moment) => attempt(() => parseInstant(printMoment(moment))) === instant);
}
