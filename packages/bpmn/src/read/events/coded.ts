import type { XmlElement } from '@millrace/xml';
import type { Result, Trigger } from '../../model/events.ts';
import type { Dynamic } from '../../model/values.ts';
import { quote } from '../../quote.ts';
import { nothing, readDynamic } from '../expressions.ts';
import type { Source } from '../source.ts';
import { textOf } from '../values.ts';
import { readOnce } from './named.ts';

/** Errors and escalations are both matched by a code, and are written alike. */
type Coded = 'error' | 'escalation';

const codeOf = readOnce((source) => readDynamic(source, source.element, `${source.element.name}Code`));

export function codedTriggerReader(kind: Coded): (source: Source, definition: XmlElement) => Trigger {
  return (source, definition) => {
    const target = source.follow(definition, `${kind}Ref`, kind);
    const code = target && codeOf(source, target);
    const name = textOf(target, 'name');
    if (code === undefined && name !== undefined) {
      const cause = `refers to the ${kind} ${quote(name)}, which has no ${kind}Code, so it catches every ${kind}.`;
      const mend = `Set the ${kind}Code, or remove the ${kind}Ref if it should catch them all.`;
      source.report('CATCH_WITHOUT_CODE', `${cause} ${mend}`, definition);
    }
    if (code === undefined || typeof code === 'string') return { kind, code };
    const mend = `Write the code itself, or leave it out to catch every ${kind}.`;
    source.report('INVALID_VALUE', `catches an ${kind} whose code is an expression. ${mend}`, definition);
    return { kind, code: code.source };
  };
}

export function codedResultReader(kind: Coded): (source: Source, definition: XmlElement) => Result {
  return (source, definition) => {
    const target = source.follow(definition, `${kind}Ref`, kind);
    const code: Dynamic | undefined = target && codeOf(source, target);
    const isDangling = !target && textOf(definition, `${kind}Ref`) !== undefined;
    if (code === undefined && !isDangling) {
      const mend = `Choose or create an ${kind}, and set its ${kind}Code.`;
      source.report('MISSING_VALUE', `throws an ${kind} with no code. ${mend}`, definition);
    }
    return { kind, code: code ?? nothing() };
  };
}
