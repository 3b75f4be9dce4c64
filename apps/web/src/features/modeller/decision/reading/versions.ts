/** dmn-js reads only DMN 1.3. What it can edit is the same from 1.2 to 1.5, but for the names of the namespaces. */
import { parseXml, type XmlElement } from '@millrace/xml';
import { visitTags } from '../../diagram/reading/tags.ts';

const MODEL = 'https://www.omg.org/spec/DMN/20191111/MODEL/';
const DIAGRAM = 'https://www.omg.org/spec/DMN/20191111/DMNDI/';
const ANY_DIAGRAM = /^https?:\/\/www\.omg\.org\/spec\/DMN\/\d{8}\/DMNDI\/?$/;
const DECLARATION = /(\sxmlns(?::[^\s=]+)?\s*=\s*["'])([^"']*)/g;

const dateOf = ({ namespace }: XmlElement): string => /\d{8}/.exec(namespace)?.[0] ?? '';

/** DMN 1.1 has no way to say where things are drawn, so it cannot be written back. */
export const isVersion11 = (root: XmlElement): boolean => dateOf(root) < '20180521';

function renamed(xml: string, root: XmlElement, rename: (namespace: string) => string): string {
  return visitTags(xml, root, {
    tag: (tag) => tag.replaceAll(DECLARATION, (_, start: string, namespace: string) => start + rename(namespace)),
  });
}

export const asVersion13 = (xml: string, root: XmlElement): string =>
  renamed(xml, root, (name) => (name === root.namespace ? MODEL : ANY_DIAGRAM.test(name) ? DIAGRAM : name));

/** `written` is DMN 1.3. It gets the version that `original` has. */
export function inVersionOf(original: XmlElement, written: string): string {
  if (isVersion11(original) || original.namespace === MODEL) return written;
  const date = dateOf(original);
  const usual =
    date < '20191111'
      ? 'http://www.omg.org/spec/DMN/20180521/DMNDI/'
      : date < '20230324'
        ? DIAGRAM
        : 'https://www.omg.org/spec/DMN/20230324/DMNDI/';
  const diagram = original.children.find(({ name }) => name === 'DMNDI')?.namespace ?? usual;
  return renamed(written, parseXml(written), (name) =>
    name === MODEL ? original.namespace : name === DIAGRAM ? diagram : name,
  );
}
