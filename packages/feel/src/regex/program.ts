import type { Run } from '../run.ts';
import { literalClass } from './classes.ts';
import { parsePattern } from './parse.ts';
import { type Anchor, type Pattern, PatternError } from './pattern.ts';

export type Instruction =
  | { op: 'take'; accepts: (codePoint: number) => boolean }
  /** Goes on at `first`, and at `second` if that fails. `id` numbers the forks. */
  | { op: 'fork'; first: number; second: number; id: number }
  | { op: 'jump'; target: number }
  /** `save` writes the position to a slot; `progress` leaves a loop whose turn took nothing since. */
  | { op: 'save'; slot: number }
  | { op: 'progress'; slot: number; exit: number }
  | { op: 'anchor'; anchor: Anchor }
  | { op: 'backReference'; index: number }
  /** Its body follows it, up to `next`. */
  | { op: 'look'; direction: 'ahead' | 'behind' | 'atomic'; negated: boolean; next: number; reach: number }
  | { op: 'done' };

export interface Program {
  instructions: Instruction[];
  forkCount: number;
  slotCount: number;
  groupCount: number;
  groupNames: ReadonlyMap<string, number>;
  ignoreCase: boolean;
  hasBackReferences: boolean;
}

const MAX_CACHED_PROGRAMS = 200;
const MAX_CACHED_STEPS = 20_000;
const cache = new Map<string, { program: Program; steps: number }>();
const programsOfRun = new WeakMap<Run, Map<string, Program>>();

/** A run pays for each pattern once, cached or not, so that its outcome never depends on earlier runs. */
export function programFor(source: string, flags: string, run: Run): Program {
  run.spendOnText(source.length + flags.length + 64);
  const key = `${flags.length}:${flags}${source}`;
  const paid = programsOfRun.get(run) ?? new Map<string, Program>();
  programsOfRun.set(run, paid);
  const program = paid.get(key) ?? obtain(key, source, flags, run);
  paid.set(key, program);
  return program;
}

function obtain(key: string, source: string, flags: string, run: Run): Program {
  run.spend(40 + 3 * key.length);
  const cached = cache.get(key);
  if (cached) {
    run.spend(cached.steps);
    return cached.program;
  }
  const { pattern, ...facts } = parsePattern(source, flags);
  const assembler = new Assembler(facts.ignoreCase, 2 * facts.groupCount + 2, run);
  assembler.emit({ kind: 'group', index: 0, body: pattern });
  const { instructions, forkCount, slotCount, hasBackReferences, steps } = assembler;
  instructions.push({ op: 'done' });
  const program = { ...facts, instructions, forkCount, slotCount, hasBackReferences };
  if (cache.size >= MAX_CACHED_PROGRAMS) cache.clear();
  if (steps + key.length <= MAX_CACHED_STEPS) cache.set(key, { program, steps });
  return program;
}

class Assembler {
  readonly instructions: Instruction[] = [];
  forkCount = 0;
  hasBackReferences = false;
  steps = 0;
  private readonly classes = new Map<string, (codePoint: number) => boolean>();

  constructor(
    private readonly ignoreCase: boolean,
    public slotCount: number,
    private readonly run: Run,
  ) {}

  emit(pattern: Pattern): void {
    this.spend(4);
    switch (pattern.kind) {
      case 'character':
        return this.emitCharacter(pattern.codePoint);
      case 'class':
        this.add({ op: 'take', accepts: this.classTest(pattern.source) });
        return;
      case 'anchor':
        this.add({ op: 'anchor', anchor: pattern.anchor });
        return;
      case 'backReference':
        this.hasBackReferences = true;
        this.add({ op: 'backReference', index: pattern.index });
        return;
      case 'sequence':
        for (const part of pattern.parts) this.emit(part);
        return;
      case 'group':
        this.add({ op: 'save', slot: 2 * pattern.index });
        this.emit(pattern.body);
        this.add({ op: 'save', slot: 2 * pattern.index + 1 });
        return;
      case 'choice':
        return this.emitChoice(pattern.parts);
      case 'repeat':
        return this.emitRepeat(pattern);
      case 'look':
        return this.emitLook(pattern);
    }
  }

  private spend(steps: number): void {
    this.steps += steps;
    this.run.spend(steps);
  }

  private get here(): number {
    return this.instructions.length;
  }

  private add<T extends Instruction>(instruction: T): T {
    this.instructions.push(instruction);
    return instruction;
  }

  private fork(): Instruction & { op: 'fork' } {
    return this.add({ op: 'fork', first: this.here + 1, second: this.here + 1, id: this.forkCount++ });
  }

  private emitCharacter(wanted: number): void {
    const accepts = this.ignoreCase
      ? this.classTest(literalClass(wanted))
      : (given: number): boolean => given === wanted;
    this.add({ op: 'take', accepts });
  }

  private emitChoice(parts: Pattern[]): void {
    const jumps: { target: number }[] = [];
    for (const [index, part] of parts.entries()) {
      const fork = index < parts.length - 1 ? this.fork() : undefined;
      this.emit(part);
      if (!fork) continue;
      jumps.push(this.add({ op: 'jump', target: 0 }));
      fork.second = this.here;
    }
    for (const jump of jumps) jump.target = this.here;
  }

  private emitRepeat({ body, min, max, lazy }: Pattern & { kind: 'repeat' }): void {
    for (let count = 0; count < min; count++) this.emit(body);
    const forks = [];
    if (max === Infinity) {
      const start = this.here;
      forks.push(this.fork());
      const takesOne = body.kind === 'character' || body.kind === 'class';
      const slot = takesOne ? undefined : this.add({ op: 'save', slot: this.slotCount++ }).slot;
      this.emit(body);
      if (slot !== undefined) this.add({ op: 'progress', slot, exit: this.here + 2 });
      this.add({ op: 'jump', target: start });
    }
    for (let count = min; max !== Infinity && count < max; count++) {
      forks.push(this.fork());
      this.emit(body);
    }
    for (const fork of forks) fork[lazy ? 'first' : 'second'] = this.here;
  }

  private emitLook({ body, direction, negated }: Pattern & { kind: 'look' }): void {
    const look = this.add<Instruction & { op: 'look' }>({ op: 'look', direction, negated, next: 0, reach: 0 });
    const start = this.here;
    this.emit(body);
    const code = this.instructions.slice(start);
    this.spend(code.length / 4);
    const isUnbounded = code.some(
      (each, at) => each.op === 'backReference' || (each.op === 'jump' && each.target <= start + at),
    );
    look.reach = isUnbounded ? Infinity : 2 * code.length;
    this.add({ op: 'done' });
    look.next = this.here;
  }

  private classTest(source: string): (codePoint: number) => boolean {
    const known = this.classes.get(source);
    if (known) return known;
    this.spend(100 + source.length + (source.split('\\p').length - 1) * 3000);
    const test = nativeClassTest(source, this.ignoreCase);
    this.classes.set(source, test);
    return test;
  }
}

const MAX_CLASS_LENGTH = 20_000;

function nativeClassTest(source: string, ignoreCase: boolean): (codePoint: number) => boolean {
  if (source.length > MAX_CLASS_LENGTH) throw new PatternError('a character class is too long');
  try {
    const native = new RegExp(source, ignoreCase ? 'iv' : 'v');
    const ascii: (boolean | undefined)[] = Array.from({ length: 128 });
    const test = (codePoint: number): boolean => native.test(String.fromCodePoint(codePoint));
    return (codePoint) => (codePoint < 128 ? (ascii[codePoint] ??= test(codePoint)) : test(codePoint));
  } catch (error) {
    if (error instanceof SyntaxError) throw new PatternError('it names a character property that does not exist');
    throw error;
  }
}
