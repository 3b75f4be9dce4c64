/** The digits that count: no sign, point, exponent, or zeros at either end. */
const significant = (text: string): string => text.replaceAll(/e.*|\D/gi, '').replaceAll(/^0+|0+$/g, '');

/** Reads a typed number strictly: `1,250` could mean two things, and too many digits would be rounded. */
export function typedNumber(text: string): number | 'notANumber' | 'tooPrecise' {
  const trimmed = text.trim();
  if (trimmed.length > 400 || !/^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(trimmed)) return 'notANumber';
  const number = Number(trimmed);
  const isExact = Math.abs(number) <= Number.MAX_SAFE_INTEGER && significant(String(number)) === significant(trimmed);
  return isExact ? number : 'tooPrecise';
}
