import type { Overrides } from '../index.ts';
import { processOf, type Options } from './diagram.ts';
import { Office } from './people.ts';

/** A stage whose process gets new versions. */
export class Versions extends Office {
  private latest = 1;

  /** Deploys the next version and moves the instance to it. It gives each note as "CODE element". */
  moveTo(content: string, mapping?: Overrides, options?: Options): string[] {
    this.deploy(processOf('main', content, options));
    const notes = this.host.migrate(this.of('main'), ++this.latest, mapping);
    return notes.map(({ code, elementId }) => `${code} ${elementId}`);
  }
}
