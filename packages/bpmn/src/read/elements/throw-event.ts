import type { Result } from '../../model/events.ts';
import type { ThrowEvent } from '../../model/nodes.ts';
import { definitionsOf, reportMisplaced } from '../events/definitions.ts';
import { RESULT_READERS } from '../events/index.ts';
import { readExpression } from '../expressions.ts';
import { readMappings } from '../extensions/mappings.ts';
import { MILLRACE } from '../namespaces.ts';
import { type NodeReader, readNode } from './node.ts';

/** The results after which the token does not go on from the event, and the kind of event that may have each. */
const FINAL_RESULTS: Partial<Record<Result['kind'], ThrowEvent['kind']>> = {
  link: 'throwEvent',
  error: 'endEvent',
  cancel: 'endEvent',
  terminate: 'endEvent',
};

export function throwEventReader(kind: ThrowEvent['kind']): NodeReader {
  return (source, scope) => {
    const results: Result[] = [];
    const finals: Result[] = [];
    for (const definition of definitionsOf(source)) {
      const result = RESULT_READERS.get(definition.name)?.(source, definition);
      const finalOn = result && FINAL_RESULTS[result.kind];
      if (!result || (finalOn ?? kind) !== kind) reportMisplaced(source, definition);
      else (finalOn ? finals : results).push(result);
    }
    const next = kind === 'endEvent' ? source.extension(MILLRACE, 'continueAsNew') : undefined;
    if (next) finals.push({ kind: 'continueAsNew', input: readExpression(source, next, 'input') });
    if (finals.length > 1) {
      const kinds = finals.slice(0, 2).map((result) => result.kind);
      source.report('INVALID_EVENT', `ends its path in more than one way (${kinds.join(' and ')}). Keep one.`);
    }
    return { kind, ...readNode(source, scope), ...readMappings(source), results: [...results, ...finals.slice(0, 1)] };
  };
}
