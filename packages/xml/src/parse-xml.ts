import { SaxesParser, type SaxesTagNS } from 'saxes';
import { XmlElement } from './xml-element.ts';
import { XmlError } from './xml-error.ts';

export const MAX_XML_DEPTH = 100;

/** As many as a real model of 20 MiB has, and few enough that what is built from them fits in memory. */
const MOST = { elements: 300_000, attributes: 1_000_000 };

/** What has been read so far. Files that are held in memory together share one. */
export type XmlCount = Record<keyof typeof MOST, number>;

const XMLNS = 'http://www.w3.org/2000/xmlns/';

/** Gives the root element, or throws `XmlError`. It reads nothing but the text: no entity is expanded or fetched. */
export function parseXml(text: string, count: XmlCount = { elements: 0, attributes: 0 }): XmlElement {
  // Pasted files often have blank lines before the declaration. XML forbids that, but the meaning is plain.
  const body = text.trimStart();
  const skippedLines = lineAt(text, text.length - body.length) - 1;
  refuseNonXml(body, skippedLines);

  const parser = new SaxesParser({ xmlns: true });
  const currentLine = (): number => parser.line + skippedLines;
  const open: XmlElement[] = [];
  let root: XmlElement | undefined;
  let tagLine = 1;

  const addText = (piece: string): void => {
    const element = open.at(-1);
    if (element) element.text += piece;
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('doctype', (doctype) => refuseDeclarations(doctype, currentLine()));
  parser.on('opentagstart', () => {
    // The parser has read one character past the name, and that may have been a line break.
    tagLine = currentLine() - (parser.column === 0 ? 1 : 0);
    if (open.length === MAX_XML_DEPTH) throw tooDeep(tagLine);
    if (++count.elements > MOST.elements) throw tooMany('elements', tagLine);
  });
  parser.on('attribute', () => {
    if (++count.attributes > MOST.attributes) throw tooMany('attributes', tagLine);
  });
  parser.on('opentag', (tag) => {
    const element = toElement(tag, tagLine, open.at(-1));
    element.parent?.children.push(element);
    root ??= element;
    open.push(element);
  });
  parser.on('closetag', () => open.pop());
  parser.on('error', (error) => {
    throw malformed(error.message.replace(/^\d+:\d+: /, '').replace(/\.$/, ''), currentLine());
  });
  parser.write(body).close();

  if (!root) throw malformed('it has no element', currentLine());
  return root;
}

function toElement(tag: SaxesTagNS, line: number, parent: XmlElement | undefined): XmlElement {
  const attributes = Object.values(tag.attributes)
    .filter(({ uri }) => uri !== XMLNS)
    .map(({ local, uri, value }) => ({ name: local, namespace: uri, value }));
  const declared = Object.entries(tag.ns);
  const declarations = declared.length > 0 ? new Map(declared) : undefined;
  return new XmlElement({ name: tag.local, namespace: tag.uri, line, attributes, declarations, parent });
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let index = 0; index < offset; index++) {
    if (text[index] === '\n' || (text[index] === '\r' && text[index + 1] !== '\n')) line++;
  }
  return line;
}

function refuseNonXml(body: string, skippedLines: number): void {
  if (body === '') throw new XmlError('XML_MALFORMED', 'The file is empty. Save it again from the tool that made it.');
  if (!body.startsWith('<')) {
    const message = 'The file is not XML: it does not start with "<". Export it as XML from the tool that made it.';
    throw new XmlError('XML_MALFORMED', message, skippedLines + 1);
  }
  const nul = body.indexOf('\0');
  if (nul >= 0) {
    const message = 'The file holds a NUL character, which XML does not allow. Remove it, or save the file as UTF-8.';
    throw new XmlError('XML_NUL', message, skippedLines + lineAt(body, nul));
  }
}

/** Default attribute values are refused with the entities: ignoring them would change what the file says. */
function refuseDeclarations(doctype: string, endLine: number): void {
  if (!/<!(ENTITY|ATTLIST)/.test(doctype)) return;
  throw new XmlError(
    'XML_DOCTYPE',
    'The DOCTYPE declares entities or attributes, which are never expanded or fetched. ' +
      'Write their values in place and remove the DOCTYPE.',
    endLine - lineAt(doctype, doctype.length) + 1,
  );
}

function tooDeep(line: number): XmlError {
  const message = `Elements are nested more than ${MAX_XML_DEPTH} levels deep, which is the limit. Flatten the file.`;
  return new XmlError('XML_TOO_DEEP', message, line);
}

function tooMany(what: keyof XmlCount, line: number): XmlError {
  const message = `The file, with any that are deployed with it, has more than ${MOST[what]} ${what}, which is the limit. Deploy less at a time.`;
  return new XmlError('XML_TOO_LARGE', message, line);
}

function malformed(cause: string, line: number): XmlError {
  const mend = /entity|character in (tag|attribute) name/.test(cause)
    ? 'In text, write "&" as &amp; and "<" as &lt;.'
    : 'Correct it there, or save the file again from the tool that made it.';
  return new XmlError(
    'XML_MALFORMED',
    `The file is not well-formed XML at line ${line}: ${cause.slice(0, 200)}. ${mend}`,
    line,
  );
}
