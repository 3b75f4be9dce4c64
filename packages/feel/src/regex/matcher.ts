import type { Run } from '../run.ts';
import type { Anchor } from './pattern.ts';
import type { Instruction, Program } from './program.ts';

export interface Match {
  start: number;
  end: number;
  group(index: number): string;
}

const STEPS_PER_INSTRUCTION = 0.25;
const MAX_MEMO_BYTES = 8_000_000;
const FAILED = -1;

/**
 * Backtracks, paying the run for every instruction: a native RegExp cannot be stopped once it has begun. It notes each
 * fork that it has tried at each position, which makes the time linear in the input, but for back-references and
 * look-arounds.
 */
export class Matcher {
  private slots: number[] = [];
  private readonly tried: Uint8Array | undefined;
  private readonly bytesPerPosition: number;

  constructor(
    private readonly program: Program,
    private readonly input: string,
    private readonly run: Run,
  ) {
    this.bytesPerPosition = Math.ceil(program.forkCount / 8);
    const bytes = this.bytesPerPosition * (input.length + 1);
    if (program.hasBackReferences || bytes > MAX_MEMO_BYTES) return;
    run.spend(5 + bytes / 256);
    this.tried = new Uint8Array(bytes);
  }

  *matches(): Generator<Match> {
    for (
      let match = this.find(0);
      match;
      match = this.find(match.end + (match.end === match.start ? this.widthAt(match.end) : 0))
    ) {
      yield match;
    }
  }

  /** Later calls must not start before the end of the last match. */
  find(from: number): Match | undefined {
    const { input, bytesPerPosition } = this;
    this.run.spend(2 + this.program.slotCount / 4);
    this.slots = Array.from({ length: this.program.slotCount }, () => FAILED);
    // The last match may have passed through these forks, where all later ones are known to fail.
    this.tried?.fill(0, from * bytesPerPosition, (from + 1) * bytesPerPosition);
    for (let start = from; start <= input.length; start += this.widthAt(start)) {
      const end = this.execute(0, start, this.tried, undefined);
      if (end === FAILED) continue;
      const { slots } = this;
      return { start, end, group: (index) => captured(input, slots, index) };
    }
    return undefined;
  }

  private widthAt(position: number): number {
    return (this.input.codePointAt(position) ?? 0) > 0xffff ? 2 : 1;
  }

  /** Where the match ends. A failure leaves the slots as they were. */
  private execute(entry: number, start: number, tried: Uint8Array | undefined, wantedEnd: number | undefined): number {
    const { input, slots, run, program } = this;
    // Pairs: an instruction and a position to resume at, or the complement of a slot and the value to restore.
    const stack: number[] = [];
    let at = entry;
    let position = start;
    for (;;) {
      run.spend(STEPS_PER_INSTRUCTION);
      const instruction = program.instructions[at++];
      switch (instruction?.op) {
        case 'take': {
          const codePoint = input.codePointAt(position);
          if (codePoint !== undefined && codePoint > 127) run.spend(0.5);
          position =
            codePoint !== undefined && instruction.accepts(codePoint)
              ? position + (codePoint > 0xffff ? 2 : 1)
              : FAILED;
          break;
        }
        case 'fork':
          if (tried && !this.claim(tried, instruction.id, position)) position = FAILED;
          else stack.push(instruction.second, position);
          at = instruction.first;
          break;
        case 'jump':
          at = instruction.target;
          break;
        case 'save':
          stack.push(~instruction.slot, slots[instruction.slot] ?? FAILED);
          slots[instruction.slot] = position;
          break;
        case 'progress':
          if (slots[instruction.slot] === position) at = instruction.exit;
          break;
        case 'anchor':
          if (!isAt(instruction.anchor, input, position)) position = FAILED;
          break;
        case 'backReference':
          position = this.repeatGroup(instruction.index, position);
          break;
        case 'look':
          run.spend(1 + slots.length / 2);
          for (const [slot, value] of slots.entries()) stack.push(~slot, value);
          position = this.look(instruction, at, position);
          at = instruction.next;
          break;
        default:
          if (wantedEnd === undefined || position === wantedEnd) return position;
          position = FAILED;
      }
      while (position === FAILED) {
        const value = stack.pop();
        const target = stack.pop();
        if (value === undefined || target === undefined) return FAILED;
        if (target < 0) slots[~target] = value;
        else [at, position] = [target, value];
      }
    }
  }

  private claim(tried: Uint8Array, fork: number, position: number): boolean {
    const index = position * this.bytesPerPosition + (fork >> 3);
    const before = tried[index] ?? 0;
    tried[index] = before | (1 << (fork & 7));
    return tried[index] !== before;
  }

  private repeatGroup(index: number, position: number): number {
    const wanted = captured(this.input, this.slots, index);
    this.run.spendOnText(wanted.length + 16);
    const found = this.input.slice(position, position + wanted.length);
    const same = found === wanted || (this.program.ignoreCase && found.toLowerCase() === wanted.toLowerCase());
    return same ? position + wanted.length : FAILED;
  }

  private look({ direction, negated, reach }: Instruction & { op: 'look' }, body: number, position: number): number {
    if (direction === 'atomic') return this.execute(body, position, undefined, undefined);
    let found = direction === 'ahead' && this.execute(body, position, undefined, undefined) !== FAILED;
    for (let start = position; direction === 'behind' && !found && start >= Math.max(0, position - reach); start--) {
      found = this.execute(body, start, undefined, position) !== FAILED;
    }
    return found === negated ? FAILED : position;
  }
}

function captured(input: string, slots: number[], index: number): string {
  const end = slots[2 * index + 1] ?? FAILED;
  return end === FAILED ? '' : input.slice(slots[2 * index], end);
}

function isAt(anchor: Anchor, input: string, position: number): boolean {
  switch (anchor) {
    case 'start':
      return position === 0;
    case 'end':
      return position === input.length;
    case 'lineStart':
      return position === 0 || input[position - 1] === '\n';
    case 'lineEnd':
      return position === input.length || input[position] === '\n';
    default: {
      const isBoundary = /\w/.test(input.charAt(position - 1)) !== /\w/.test(input.charAt(position));
      return isBoundary === (anchor === 'boundary');
    }
  }
}
