import type { StandardLoop } from '../../model/nodes.ts';
import { readExpressionElement } from '../expressions.ts';
import type { Source } from '../source.ts';
import { readCount, readFlag, textOf } from '../values.ts';

export function readStandardLoop(source: Source): StandardLoop | undefined {
  const loop = source.child('standardLoopCharacteristics');
  if (!loop) return undefined;
  const condition = readExpressionElement(source, source.child('loopCondition', loop));
  if (!condition && textOf(loop, 'loopMaximum') === undefined) {
    const mend = 'Add a loopCondition, such as =not(done), or a loopMaximum.';
    source.report('NO_EFFECT', `is a loop with nothing that says when to repeat, so it runs once. ${mend}`, loop);
  }
  return {
    kind: 'standardLoop',
    testBefore: readFlag(source, loop, 'testBefore', false),
    condition,
    maximum: readCount(source, loop, 'loopMaximum', 0),
  };
}
