import { Matcher } from '../regex/matcher.ts';
import { PatternError } from '../regex/pattern.ts';
import { type Program, programFor } from '../regex/program.ts';
import type { Run } from '../run.ts';
import { quote } from '../values/format.ts';
import type { Value } from '../values/value.ts';
import { optional, overload, type Overload, text } from './signature.ts';

function withPattern(run: Run, pattern: string, flags: string | undefined, body: (program: Program) => Value): Value {
  try {
    return body(programFor(pattern, flags ?? '', run));
  } catch (error) {
    if (!(error instanceof PatternError)) throw error;
    run.spend(200);
    return run.warn(`The pattern ${quote(pattern)} is not valid: ${error.message}.`);
  }
}

/** Text, and the numbers of the groups to put between it. */
function parseReplacement(replacement: string, { groupCount, groupNames }: Program): (string | number)[] {
  return replacement.split(/(\\[^]|\$\d+|\$\{\w+\})/).flatMap((part, index) => {
    if (index % 2 === 0) return [part];
    if (part.startsWith('\\')) return [part.slice(1)];
    if (part.startsWith('${')) return [groupNames.get(part.slice(2, -1)) ?? part];
    let end = 2;
    while (end < Math.min(part.length, 8) && Number(part.slice(1, end + 1)) <= groupCount) end++;
    const group = Number(part.slice(1, end));
    return [group <= groupCount ? group : '', part.slice(end)];
  });
}

function replace(run: Run, input: string, pattern: string, replacement: string, flags: string | undefined): Value {
  return withPattern(run, pattern, flags, (program) => {
    run.spend(10 + replacement.length);
    const parts = flags?.includes('q') ? [replacement] : parseReplacement(replacement, program);
    let [output, copied] = ['', 0];
    for (const match of new Matcher(program, input, run).matches()) {
      output += input.slice(copied, match.start);
      for (const part of parts) {
        const piece = typeof part === 'string' ? part : match.group(part);
        run.spendOnText(piece.length + 8);
        output += piece;
      }
      copied = match.end;
    }
    return output + input.slice(copied);
  });
}

function split(run: Run, input: string, delimiter: string): Value {
  return withPattern(run, delimiter, '', (program) => {
    const parts: string[] = [];
    let copied = 0;
    for (const { start, end } of new Matcher(program, input, run).matches()) {
      if (start === end && (start === 0 || start === input.length)) continue;
      parts.push(input.slice(copied, start));
      copied = end;
    }
    parts.push(input.slice(copied));
    return parts;
  });
}

export const PATTERN_FUNCTIONS: Overload[] = [
  overload('matches', [text('input'), text('pattern'), optional(text('flags'))], (run, input, pattern, flags) =>
    withPattern(run, pattern, flags, (program) => new Matcher(program, input, run).find(0) !== undefined),
  ),
  overload('replace', [text('input'), text('pattern'), text('replacement'), optional(text('flags'))], replace),
  overload('split', [text('string'), text('delimiter')], split),
  overload('extract', [text('string'), text('pattern')], (run, input, pattern) =>
    withPattern(run, pattern, '', (program) =>
      Array.from(new Matcher(program, input, run).matches(), (match) => match.group(0)),
    ),
  ),
];
