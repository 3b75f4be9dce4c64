import * as draw from '../spec-support/diagram.ts';
import { element, flow, on, tag, type Options } from '../spec-support/diagram.ts';
import type { Dice } from './dice.ts';
import { ERRORS, ESCALATIONS, NAMES, Trimmings } from './trimmings.ts';

/** A piece of a diagram with one way in and one way out. */
interface Block {
  xml: string;
  first: string;
  last: string;
}

interface Place {
  depth: number;
  /** The processes that may be called from here. */
  callees: string[];
  /** A parallel join waits for this token, so it must not end on the way. */
  joined?: boolean;
  inTransaction?: boolean;
  inHandler?: boolean;
  /** A call that gave back its copy of every variable could turn the count of rounds back without end. */
  inCycle?: boolean;
}

const single = (id: string, xml: string): Block => ({ xml, first: id, last: id });

const chain = (...blocks: Block[]): Block => ({
  xml: blocks.map(({ xml, first }, at) => xml + (at > 0 ? flow(blocks[at - 1]?.last ?? '', first) : '')).join(''),
  first: blocks[0]?.first ?? '',
  last: blocks.at(-1)?.last ?? '',
});

/** Draws block-structured processes, which can always reach their end, out of every kind of element. */
export class RandomProcess {
  private readonly dice: Dice;
  private readonly trim: Trimmings;
  private readonly hasApprovals: boolean;
  private count = 0;
  private budget = 0;

  constructor(dice: Dice, hasApprovals: boolean) {
    this.hasApprovals = hasApprovals;
    this.dice = dice;
    this.trim = new Trimmings(dice);
  }

  /** The process `main`, which may call `middle` and `leaf`. */
  file(): string {
    const process = (id: string, size: number, callees: string[], beside = ''): string => {
      this.budget = size;
      return draw.processOf(id, this.scope({ depth: 0, callees }) + beside, this.trim.listeners());
    };
    const byMessage = draw.sequence(draw.start('byMessage', on.message('begin')), draw.job('afterMessage'));
    return draw.definitions(
      process('main', 4 + this.dice.below(24), ['middle', 'leaf']),
      process('middle', 4, ['leaf']),
      process('leaf', 3, [], byMessage),
    );
  }

  private node(kind: string, write: (id: string) => string): Block {
    const id = `${kind}${++this.count}`;
    return single(id, write(id));
  }

  private gateway(kind: string): Block {
    return this.node(kind, (id) => element(`${kind}Gateway`, id, this.dice.oneIn(20) ? { before: ['listen'] } : {}));
  }

  private end(definition = ''): Block {
    return this.node('end', (id) => draw.end(id, definition, this.trim.mappings()));
  }

  private path(place: Place): Block {
    return chain(...this.dice.several(1, this.budget > 0 ? 3 : 1, () => this.block(place)));
  }

  private scope(outer: Place, start = (id: string): string => draw.start(id)): string {
    const place = { ...outer, depth: outer.depth + 1, joined: false };
    const flowing = chain(this.node('start', start), this.path(place), this.end());
    return flowing.xml + this.eventSubProcesses(place);
  }

  private eventSubProcesses(place: Place): string {
    const watched = this.dice.several(0, this.budget > 0 && this.dice.oneIn(2) ? 2 : 0, () => this.trim.watched());
    // Two that catch escalations could pass one back and forth without end.
    const firstEscalation = watched.find(({ definition }) => definition.includes('escalation'));
    return watched
      .filter((one) => one === firstEscalation || !one.definition.includes('escalation'))
      .map(({ definition, interrupts, options }) => {
        const attributes = { ...options.attributes, isInterrupting: interrupts };
        const inside = this.scope(place, (id) => draw.start(id, definition, { ...options, attributes }));
        return this.eventSubProcess(inside);
      })
      .join('');
  }

  private eventSubProcess(inside: string): string {
    const options = { ...this.trim.mappings(), attributes: { triggeredByEvent: true } };
    return this.node('onEvent', (id) => element('subProcess', id, options, inside)).xml;
  }

  private block(place: Place): Block {
    const deeper = { ...place, depth: place.depth + 1 };
    const simple = [() => this.activity(place), () => this.activity(place), () => this.event(place)];
    if (--this.budget <= 0 || place.depth > 4) return this.dice.pick(simple)();
    return this.dice.pick([
      ...simple,
      ...simple,
      () => this.branches('parallel', { ...deeper, joined: true }),
      () => this.branches('exclusive', deeper),
      () => this.branches('inclusive', deeper),
      () => this.race(deeper),
      () => this.cycle(deeper),
      () => this.exit(place),
    ])();
  }

  private branches(kind: 'parallel' | 'exclusive' | 'inclusive', place: Place): Block {
    // An inclusive join must notice when a token that it waits for ends on the way.
    const leaky = (): Block => chain(this.path(place), this.exit(place, ''));
    const make = (): Block =>
      kind === 'inclusive' && !place.joined && this.dice.oneIn(2) ? leaky() : this.path(place);
    const [other, ...paths] = [make(), ...this.dice.several(1, 3, make)];
    const byTask = kind === 'inclusive' && this.dice.oneIn(3);
    const split = this.node('split', (id) => {
      const attributes = { id, default: kind === 'parallel' ? undefined : `${id}-${other.first}` };
      return tag(byTask ? 'task' : `${kind}Gateway`, attributes);
    });
    const join = this.gateway(kind);
    const branch = (path: Block): string => {
      const condition = kind === 'parallel' || path === other ? undefined : this.trim.condition();
      return path.xml + flow(split.last, path.first, condition) + flow(path.last, join.first);
    };
    return { xml: split.xml + [other, ...paths].map(branch).join('') + join.xml, first: split.first, last: join.last };
  }

  private race(place: Place): Block {
    const [split, merge] = [this.gateway('eventBased'), this.gateway('exclusive')];
    const paths = this.dice.several(2, 3, () => chain(this.catching(place), this.block(place)));
    const xml = paths.map((path) => path.xml + flow(split.last, path.first) + flow(path.last, merge.first));
    return { xml: split.xml + xml.join('') + merge.xml, first: split.first, last: merge.last };
  }

  /** Goes round twice, in a sub-process that keeps the count to itself. */
  private cycle(place: Place): Block {
    const round = `round${++this.count}`;
    const [start, merge, end] = [this.node('start', draw.start), this.gateway('exclusive'), this.end()];
    const counter = this.node('count', (id) => draw.script(id, round, `${round} + 1`));
    const again = this.node('again', (id) => draw.gateway('exclusive', id, end.first));
    const inside = chain(start, merge, this.path({ ...place, joined: false, inCycle: true }), counter, again, end).xml;
    const back = flow(again.last, merge.first, `${round} < 2`);
    return this.node('cycle', (id) => element('subProcess', id, { inputs: { [round]: '0' } }, inside, back));
  }

  /** A choice between going on and an end event. */
  private exit({ joined, inTransaction }: Place, definition?: string): Block {
    const { dice } = this;
    const losingTheToken = ['', on.error(dice.pick(ERRORS)), on.escalation(dice.pick(ESCALATIONS)), on.compensation()];
    const end = this.end(
      definition ??
        dice.pick([
          on.terminate,
          ...(inTransaction ? [on.cancel, on.cancel, on.cancel] : []),
          ...(joined ? [] : losingTheToken),
        ]),
    );
    const onward = this.node('onward', (id) => element('manualTask', id));
    const choice = this.node('exit', (id) => draw.gateway('exclusive', id, onward.first));
    const block = chain(choice, onward);
    return { ...block, xml: block.xml + end.xml + flow(choice.last, end.first, this.trim.condition()) };
  }

  private catching(place: Place): Block {
    const { definition, options } = this.trim.awaited(false, !place.inHandler);
    return this.node('catch', (id) => draw.catching(id, definition, options));
  }

  private event(place: Place): Block {
    const { dice } = this;
    if (dice.oneIn(3)) return this.catching(place);
    if (dice.oneIn(8)) {
      const from = this.node('link', (id) => draw.throwing(id, on.link(id)));
      const to = this.node('link', (id) => draw.catching(id, on.link(from.first)));
      return { xml: from.xml + to.xml, first: from.first, last: to.last };
    }
    const name = dice.pick(NAMES.once);
    const compensation = on.compensation(undefined, !dice.oneIn(4));
    const thrown = [
      '',
      on.message(name),
      on.signal(name),
      on.escalation(dice.pick(ESCALATIONS)),
      compensation,
      compensation,
    ];
    const definition = [...new Set(dice.several(1, dice.oneIn(6) ? 2 : 1, () => dice.pick(thrown)))].join('');
    const extensions = definition.includes('message') ? tag('zeebe:taskDefinition', { type: 'send' }) : '';
    return this.node('throw', (id) => draw.throwing(id, definition, { ...this.trim.mappings(), extensions }));
  }

  private task(place: Place, id: string): string {
    const { dice, trim } = this;
    const options = { ...trim.mappings(), ...trim.repetition(place.depth < 2) };
    const job = (): string =>
      draw.job(id, { ...options, type: `=${trim.fragile('"work"')}`, extensions: trim.safeguards() });
    const approval = (): string => {
      const settings = {
        evidence: dice.pick(['', 'way', 'blob, way']),
        expiresAfter: dice.pick(['', 'PT20M', 'PT2H']),
      };
      const dates = tag('zeebe:taskSchedule', { dueDate: dice.pick(['', 'PT10M']) });
      return element('userTask', id, { ...options, extensions: tag('millrace:approval', settings) + dates });
    };
    const calls = place.callees.map(
      (callee) => () =>
        draw.call(
          id,
          callee,
          { ...trim.mappings(), ...trim.repetition(false), extensions: trim.parentClose() },
          { propagateAllChildVariables: dice.oneIn(2) && !place.inCycle },
        ),
    );
    return dice.pick([
      job,
      job,
      job,
      () => element('task', id, options),
      () => element('userTask', id, options),
      ...Array.from({ length: this.hasApprovals ? 6 : 0 }, () => approval),
      () => element('receiveTask', id, { ...options, attributes: { messageRef: `message.${dice.pick(NAMES.once)}` } }),
      () => draw.script(id, 'result', trim.fragile(dice.pick(['1', 'blob'])), options),
      () => draw.decision(id, 'rate', 'result', options),
      ...calls,
    ])();
  }

  private subProcess(place: Place, id: string, options: Options): string {
    const handlerPlace = { ...place, inHandler: true, inTransaction: false };
    const undoing = this.dice.oneIn(5)
      ? this.eventSubProcess(this.scope(handlerPlace, (start) => draw.start(start, on.compensation())))
      : '';
    return element('subProcess', id, options, this.scope(place), undoing);
  }

  private adHoc(outer: Place, id: string, options: Options): string {
    const { dice } = this;
    const place = { ...outer, depth: outer.depth + 1, joined: false };
    const step = (): Block => this.node('step', (stepId) => this.task(place, stepId));
    const paths = dice.several(1, 3, () => chain(...dice.several(1, 2, step)));
    const active = JSON.stringify(dice.several(0, 3, () => dice.pick(paths).first));
    const until = !place.inHandler && dice.oneIn(2) ? this.trim.fragile('go') : undefined;
    const attributes = { ordering: dice.pick(['Parallel', 'Sequential']), cancelRemainingInstances: dice.oneIn(2) };
    const inside = paths.map(({ xml }) => xml).join('') + this.eventSubProcesses(place);
    return draw.adHoc(id, this.trim.fragile(active), until, { ...options, attributes }, inside);
  }

  private bare(place: Place, mayCancel: boolean): Block & { isTransaction: boolean } {
    const kinds =
      this.budget > 0 && place.depth < 4
        ? ['task', 'task', 'task', 'sub', 'sub', 'adHoc', ...(mayCancel ? ['transaction'] : [])]
        : ['task'];
    const kind = this.dice.pick(kinds);
    const block = this.node(kind, (id) => {
      if (kind === 'task') return this.task(place, id);
      const options = { ...this.trim.mappings(), ...this.trim.repetition(false) };
      if (kind === 'sub') return this.subProcess(place, id, options);
      if (kind === 'adHoc') return this.adHoc(place, id, options);
      return element('transaction', id, options, this.scope({ ...place, inTransaction: true }));
    });
    return { ...block, isTransaction: kind === 'transaction' };
  }

  private activity(place: Place): Block {
    const { dice } = this;
    const host = this.bare(place, true);
    const deeper = { ...place, depth: place.depth + 1 };
    const handler = dice.oneIn(2)
      ? draw.undoneBy(host.first, this.bare({ ...deeper, inHandler: true, inTransaction: false }, false).xml)
      : '';
    const watched = dice.several(0, this.budget > -4 && dice.oneIn(2) ? 2 : 0, () => this.trim.watched());
    if (host.isTransaction) watched.push({ definition: on.cancel, interrupts: true, options: {} });
    if (watched.length === 0) return { ...host, xml: host.xml + handler };

    const merge = this.gateway('exclusive');
    const paths = watched.map(({ definition, interrupts, options }) => {
      const event = this.node('boundary', (id) => draw.boundary(id, host.first, definition, interrupts, options));
      if (!interrupts) return chain(event, this.block({ ...deeper, joined: false }), this.end()).xml;
      const path = chain(event, this.block(deeper));
      return path.xml + flow(path.last, merge.first);
    });
    const block = chain(host, merge);
    return { ...block, xml: block.xml + handler + paths.join('') };
  }
}
