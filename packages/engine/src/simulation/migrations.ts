import assert from 'node:assert/strict';
import { Refusal, type MemoryHost } from '@millrace/testing';
import { flow, job } from '../spec-support/diagram.ts';
import type { Dice } from './dice.ts';
import { RandomProcess } from './random-process.ts';

type Instance = ReturnType<MemoryHost['start']>;

interface Version {
  diagram: string;
  /** What it calls the elements of the first version, if it has them. */
  ids?: Map<string, string>;
}

/** Each element takes the id of another, so an id that a migration has missed names something else. */
function withIdsRotated(diagram: string, by: number): Version {
  const own = [...diagram.matchAll(/ id="([A-Za-z]+\d+\w*)"/g)].map(([, id = '']) => id);
  const ids = new Map(own.map((id, at) => [id, own[(at + by) % own.length] ?? id]));
  return { diagram: diagram.replaceAll(/\w+/g, (word) => ids.get(word) ?? word), ids };
}

function withStepsAdded(diagram: string, dice: Dice): string {
  const flows = /<sequenceFlow (id="[^"]+" sourceRef="(?!eventBased)\w+") targetRef="(\w+)"/g;
  return diagram.replaceAll(flows, (whole, from: string, to: string, at: number) => {
    const id = `added_${at}`;
    return dice.oneIn(4) ? `${job(id)}${flow(id, to)}<sequenceFlow ${from} targetRef="${id}"` : whole;
  });
}

/** Further versions of a random process, and an operator who moves its instances between them. */
export class Migrations {
  private readonly dice: Dice;
  private readonly versions: Version[];

  constructor(dice: Dice, diagram: string) {
    this.dice = dice;
    const first = withIdsRotated(diagram, 0);
    this.versions = [
      first,
      withIdsRotated(diagram, 1),
      { ...first, diagram: withStepsAdded(diagram, dice) + '\n' },
      { diagram: new RandomProcess(dice, false).file() },
      withIdsRotated(diagram, 2),
    ];
  }

  /** The first version is deployed already. */
  deploy(host: MemoryHost): void {
    for (const { diagram } of this.versions.slice(1)) {
      const { problems } = host.deploy([{ name: 'random.bpmn', content: diagram }]);
      const errors = problems.filter(({ severity }) => severity === 'error');
      assert.deepEqual(errors, []);
    }
  }

  move(host: MemoryHost, instance: Instance): void {
    const { dice, versions } = this;
    const [from, to] = [instance.state.identity.definition.version, 1 + dice.below(versions.length)];
    const [olds, news] = [versions[from - 1]?.ids, versions[to - 1]?.ids];
    const isCareless = dice.oneIn(3);
    const pairs = [...(olds ?? [])]
      .filter(([, old]) => news && instance.process.nodes.has(old))
      .map(([id, old]) => [old, isCareless && dice.oneIn(5) ? null : (news?.get(id) ?? null)]);
    try {
      host.migrate(instance, to, Object.fromEntries(pairs));
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== 'CANNOT_MIGRATE') throw error;
      // Only new ids must never stop an instance, unless its variables cannot arm an event that it has lost.
      const isRenaming = olds && news && from !== to && from !== 3 && !isCareless;
      if (isRenaming) assert.match(error.message, /cannot be set up|would wait for ever/);
    }
  }
}
