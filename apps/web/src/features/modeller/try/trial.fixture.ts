import { definitions, processOf } from '@millrace/engine/diagrams';
import type { JsonObject } from '@millrace/feel';
import { kindOf } from '../workspace/files.ts';
import { Player } from './engine/player.ts';
import { recordScenario } from './engine/record.ts';
import { someoneFor } from './offers/people.ts';
import type { Move, Offer, OfferOf, RunRequest, Snapshot, SourceFile } from './snapshot.ts';

export type Contents = Record<string, string>;

export const diagram = (content: string): Contents => ({ 'p.bpmn': definitions(processOf('p', content)) });

export const filesOf = (contents: Contents): SourceFile[] =>
  Object.entries(contents).map(([name, content]) => ({ name, content, kind: kindOf(name) }));

/** Plays the first diagram among the files, as the page does. */
export class Trial {
  snapshot!: Snapshot;
  private moves: Move[] = [];
  private readonly player = new Player();

  private constructor(private contents: Contents) {}

  static async of(contents: Contents): Promise<Trial> {
    const trial = new Trial(contents);
    await trial.playOn(contents);
    return trial;
  }

  async playOn(contents: Contents): Promise<Snapshot> {
    this.contents = contents;
    return (this.snapshot = await this.player.play(this.request(this.moves)));
  }

  attempt(move: Move): Promise<Snapshot> {
    return this.player.play(this.request([...this.moves, move]));
  }

  async make(move: Move): Promise<Snapshot> {
    this.snapshot = await this.attempt(move);
    if (this.snapshot.misfit ?? this.snapshot.faults[0])
      throw new Error(JSON.stringify(this.snapshot.misfit ?? this.snapshot.faults));
    this.moves.push(move);
    return this.snapshot;
  }

  back(): Promise<Snapshot> {
    this.moves.pop();
    return this.playOn(this.contents);
  }

  start(variables: JsonObject = {}): Promise<Snapshot> {
    return this.make({ kind: 'start', process: this.snapshot.starts[0]?.processId ?? '', variables });
  }

  offer<Kind extends Offer['kind']>(kind: Kind, elementId: string, index = 0): OfferOf<Kind> {
    const found = this.snapshot.offers.filter(
      (each): each is OfferOf<Kind> => each.kind === kind && each.elementId === elementId,
    )[index];
    if (!found) throw new Error(`No ${kind} ${index} is offered at "${elementId}".`);
    return found;
  }

  complete(elementId: string, variables: JsonObject = {}, index = 0): Promise<Snapshot> {
    const isTask = this.snapshot.offers.some((each) => each.kind === 'task' && each.elementId === elementId);
    const work = this.offer(isTask ? 'task' : 'job', elementId, index);
    const person = work.kind === 'task' ? { by: someoneFor(work), groups: work.groups } : undefined;
    return this.make({ kind: 'complete', ...work.choice, variables, person });
  }

  saved(): Promise<string> {
    return recordScenario(this.request(this.moves), 'a run');
  }

  private request(moves: Move[]): RunRequest {
    const files = filesOf(this.contents);
    const name = files.find(({ kind }) => kind === 'bpmn')?.name ?? '';
    return { files, diagram: name, clock: '2031-03-04T10:00:00.000Z', moves };
  }
}
