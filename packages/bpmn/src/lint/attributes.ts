import type { XmlElement } from '@millrace/xml';
import { quote } from '../quote.ts';
import { BPMN, displayName, ZEEBE } from '../read/namespaces.ts';
import type { Source } from '../read/source.ts';
import { textOf } from '../read/values.ts';
import type { Rule } from './rule.ts';
import { STANDARD_ATTRIBUTES, ZEEBE_USED } from './vocabulary.ts';

/** Accounts for the attributes that the reader passed over. */
export const unusedAttributes: Rule = ({ file }) => {
  for (const element of file.used) {
    const source = file.ownerOf(element);
    checkNames(source, element);
    if (element.namespace === BPMN) checkUnsupported(source, element);
  }
};

function checkNames(source: Source, element: XmlElement): void {
  const zeebe = element.namespace === ZEEBE ? ZEEBE_USED.get(element.name) : undefined;
  const known = element.namespace === BPMN ? STANDARD_ATTRIBUTES : zeebe;
  if (!known) return;
  for (const { name, namespace } of element.attributes) {
    if (namespace === '' ? known.has(name) : namespace !== BPMN) continue;
    const cause = `has the attribute ${quote(name)} on ${displayName(element)}, which has no effect.`;
    const mend = namespace === '' ? 'Check its spelling, or remove it.' : 'Write it without a prefix.';
    source.report('UNKNOWN_ATTRIBUTE', `${cause} ${mend}`, element);
  }
}

function checkUnsupported(source: Source, element: XmlElement): void {
  for (const name of ['startQuantity', 'completionQuantity']) {
    // The standard allows nothing below 1, but some tools write 0 for "not set".
    if (/^[01]$/.test(textOf(element, name) ?? '1')) continue;
    const mend = 'Set it to 1, and join or split with a parallel gateway.';
    source.report('UNSUPPORTED_ELEMENT', `has a ${name} other than 1, which is not supported. ${mend}`, element);
  }
  for (const name of ['oneBehaviorEventRef', 'noneBehaviorEventRef']) {
    if (textOf(element, name) === undefined) continue;
    const mend = 'Remove it, and throw the event from inside a multi-instance sub-process.';
    source.report('UNSUPPORTED_ELEMENT', `has a ${name}, which is not supported. ${mend}`, element);
  }
}
