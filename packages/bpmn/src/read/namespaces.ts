export const BPMN = 'http://www.omg.org/spec/BPMN/20100524/MODEL';
export const ZEEBE = 'http://camunda.org/schema/zeebe/1.0';
export const MILLRACE = 'urn:millrace:bpmn:1';

/** The name as documentation writes it, whatever prefix the file uses. */
export function displayName({ name, namespace }: { name: string; namespace: string }): string {
  if (namespace === ZEEBE) return `zeebe:${name}`;
  return namespace === MILLRACE ? `millrace:${name}` : name;
}
