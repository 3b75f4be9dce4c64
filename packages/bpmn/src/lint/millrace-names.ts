import type { XmlElement } from '@millrace/xml';
import { quote } from '../quote.ts';
import { displayName, MILLRACE } from '../read/namespaces.ts';
import type { Source } from '../read/source.ts';
import type { Rule } from './rule.ts';
import { reportNoEffect } from './unused-elements.ts';
import { MILLRACE_ELEMENTS, MILLRACE_USED } from './vocabulary.ts';

/** Takes in other versions of the namespace, whose elements must not pass for another tool's. */
const isOurs = ({ namespace }: { namespace: string }): boolean => namespace.startsWith('urn:millrace:bpmn');

/** A misspelt `millrace:` name would switch off a safeguard without a word, so it is an error. */
export const millraceNames: Rule = ({ file }) => {
  for (const element of file.root.descendants((each) => !file.notExecutable.has(each))) {
    if (file.notExecutable.has(element)) continue;
    if (isOurs(element)) {
      checkElement(file.ownerOf(element), element);
      continue;
    }
    for (const attribute of element.attributes.filter(isOurs)) {
      const cause = `has the attribute ${quote(displayName(attribute))}, which does not exist.`;
      const mend = "Millrace's settings are elements in extensionElements.";
      file.ownerOf(element).report('UNKNOWN_EXTENSION', `${cause} ${mend}`, element);
    }
  }
};

function checkElement(source: Source, element: XmlElement): void {
  const report = (predicate: string): void => source.report('UNKNOWN_EXTENSION', predicate, element);
  if (element.namespace !== MILLRACE) {
    return report(`has an element in the unknown namespace ${quote(element.namespace)}. Use "${MILLRACE}".`);
  }
  const known = MILLRACE_ELEMENTS.get(element.name);
  if (!known) {
    const names = [...MILLRACE_ELEMENTS.keys()].join(', ');
    return report(`has ${quote(displayName(element))}, which does not exist. Use one of: ${names}.`);
  }
  if (!source.file.used.has(element)) reportNoEffect(source, element, MILLRACE_USED.has(element.name));
  for (const attribute of element.attributes) {
    if (attribute.namespace === '' ? known.has(attribute.name) : !isOurs(attribute)) continue;
    const cause = `has ${quote(displayName(attribute))} on ${displayName(element)}, which has no such attribute.`;
    report(`${cause} Use one of: ${[...known].join(', ')}.`);
  }
}
