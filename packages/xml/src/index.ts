/**
 * Turns files as tools save them into XML trees with line numbers.
 *
 * ```ts
 * const root = parseXml(decodeText(bytes)); // both throw XmlError, whose `problem` names the cause
 * root.child('process')?.attribute('id');
 * ```
 */
export { decodeText } from './decode-text.ts';
export { MAX_XML_DEPTH, parseXml, type XmlCount } from './parse-xml.ts';
export type { Problem } from './problem.ts';
export type { QualifiedName, XmlAttribute, XmlElement } from './xml-element.ts';
export { XmlError } from './xml-error.ts';
