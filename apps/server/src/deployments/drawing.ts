import { parseXml, type XmlElement } from '@millrace/xml';

const BPMN = 'http://www.omg.org/spec/BPMN/20100524/MODEL';
const XSI = 'http://www.w3.org/2001/XMLSchema-instance';

const PREFIXES = new Map<string | undefined, string>([
  [BPMN, 'bpmn'],
  [XSI, 'xsi'],
  ['http://www.omg.org/spec/BPMN/20100524/DI', 'bpmndi'],
  ['http://www.omg.org/spec/DD/20100524/DC', 'dc'],
  ['http://www.omg.org/spec/DD/20100524/DI', 'di'],
  ['http://bpmn.io/schema/bpmn/biocolor/1.0', 'bioc'],
  ['http://www.omg.org/spec/BPMN/non-normative/color/1.0', 'color'],
]);

const UNDRAWN = new Set(['extensionElements', 'documentation', 'script', 'import']);
/** An annotation's text, and references. Any other text is an expression. */
const hasDrawnText = ({ name }: XmlElement): boolean => /^(?:text|incoming|outgoing)$|Refs?$/.test(name);

const escaped = (text: string): string => text.replaceAll(/["&<>\n\r\t]/g, (mark) => `&#${mark.codePointAt(0)};`);

function attributesOf(element: XmlElement): string[] {
  return element.attributes.flatMap(({ namespace, name, value }) => {
    if (namespace === '') return ` ${name}="${escaped(value)}"`;
    if (namespace !== XSI)
      return PREFIXES.has(namespace) ? ` ${PREFIXES.get(namespace)}:${name}="${escaped(value)}"` : [];
    const type = element.resolveName(value);
    return name === 'type' && PREFIXES.has(type.namespace)
      ? ` xsi:type="${PREFIXES.get(type.namespace)}:${escaped(type.name)}"`
      : [];
  });
}

function write(element: XmlElement, declarations = ''): string {
  const prefix = PREFIXES.get(element.namespace);
  if (prefix === undefined || UNDRAWN.has(element.name)) return '';
  const text = hasDrawnText(element) ? escaped(element.text) : '';
  const children = element.children.map((child) => write(child)).join('');
  return `<${prefix}:${element.name}${declarations}${attributesOf(element).join('')}>${text}${children}</${prefix}:${element.name}>`;
}

/** Only what is drawn. Conditions, scripts, headers and other steps' forms are not for everyone who has a task. */
export const drawingOf = (xml: string): string =>
  write(parseXml(xml), [...PREFIXES].map(([namespace, prefix]) => ` xmlns:${prefix}="${namespace}"`).join(''));
