import type { Moddle, ModdleElement } from '../model/types.ts';

/** bpmn-moddle cannot write an element that is in no namespace, so while it holds one, the element is in this. */
export const NO_NAMESPACE = 'urn:millrace:no-namespace';

const ASSIGNMENT =
  /(<(?:[\w.-]+:)?resourceAssignmentExpression\b[^>]*>\s*<)([\w.-]+:)?expression xsi:type="[^"]*tFormalExpression"([^>]*>[^<]*<\/)\2expression>/g;

/** bpmn-moddle's XML, with what it writes wrongly put right. */
export async function serialise(moddle: Moddle, definitions: ModdleElement): Promise<string> {
  const { xml } = await moddle.toXML(definitions, { format: true });
  return (
    xml
      .replaceAll(`xmlns="${NO_NAMESPACE}"`, 'xmlns=""')
      // Written as they are, these would be read back as a space or a plain line end.
      .replaceAll('\r', '&#13;')
      .replace(/<[^>\t]*\t[^>]*>/g, (tag) => tag.replaceAll('\t', '&#9;'))
      // The schema allows both, but other engines read only this.
      .replace(ASSIGNMENT, '$1$2formalExpression$3$2formalExpression>')
  );
}
