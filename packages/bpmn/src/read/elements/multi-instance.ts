import type { XmlElement } from '@millrace/xml';
import type { MultiInstance } from '../../model/nodes.ts';
import { nothing, readDynamicCount, readExpression, readExpressionElement } from '../expressions.ts';
import { readGathering } from '../extensions/gathering.ts';
import { readVariableName } from '../extensions/variable-name.ts';
import { MILLRACE, ZEEBE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { readFlag } from '../values.ts';

export function readMultiInstance(source: Source): MultiInstance | undefined {
  const loop = source.child('multiInstanceLoopCharacteristics');
  if (!loop) return undefined;
  const settings = source.extension(ZEEBE, 'loopCharacteristics', loop);
  const concurrency = source.extension(MILLRACE, 'concurrency') ?? source.extension(MILLRACE, 'concurrency', loop);
  return {
    kind: 'multiInstance',
    sequential: readFlag(source, loop, 'isSequential', false),
    source: readIterations(source, loop, settings),
    inputElement: settings && readVariableName(source, settings, 'inputElement'),
    output: readGathering(source, settings),
    completionCondition: readExpressionElement(source, source.child('completionCondition', loop)),
    maxActive: concurrency && readDynamicCount(source, concurrency, 'max', 1),
  };
}

function readIterations(source: Source, loop: XmlElement, settings: XmlElement | undefined): MultiInstance['source'] {
  const collection = settings && readExpression(source, settings, 'inputCollection');
  const cardinality = readExpressionElement(source, source.child('loopCardinality', loop));
  if (collection && cardinality) {
    source.report('CONFLICTING_SETTINGS', 'has both an inputCollection and a loopCardinality. Keep one.', loop);
  }
  if (collection) return { collection };
  if (cardinality) return { cardinality };
  const mend = 'Add <zeebe:loopCharacteristics inputCollection="=items" inputElement="item" />, or a loopCardinality.';
  source.report('NO_LOOP_SOURCE', `is a multi-instance with neither a collection nor a cardinality. ${mend}`, loop);
  return { cardinality: nothing() };
}
