export const UNITS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 } as const;
export type Unit = keyof typeof UNITS;

/** Only the seconds may have a fraction. */
export function partsOf(ms: number): Record<Unit, number> {
  return {
    day: Math.floor(ms / UNITS.day),
    hour: Math.floor((ms % UNITS.day) / UNITS.hour),
    minute: Math.floor((ms % UNITS.hour) / UNITS.minute),
    second: (ms % UNITS.minute) / UNITS.second,
  };
}

export function isoDuration(ms: number): string {
  const { day, hour, minute, second } = partsOf(Math.round(ms));
  const part = (amount: number, letter: string): string => (amount > 0 ? `${amount}${letter}` : '');
  const time = part(hour, 'H') + part(minute, 'M') + part(second, 'S');
  return day === 0 && time === '' ? 'PT0S' : `P${part(day, 'D')}${time && `T${time}`}`;
}
