import type { Run, Value } from '@millrace/feel';
import { type Frame, GraphNode } from './node.ts';

export class InputNode extends GraphNode {
  readonly kind = 'input';

  link(): void {
    this.prerequisites = [];
  }

  valueIn(frame: Frame, run: Run): Value | undefined {
    if (!frame.has(this)) frame.set(this, this.readVariable(run));
    return frame.get(this);
  }
}
