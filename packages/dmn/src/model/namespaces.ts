import type { XmlElement } from '@millrace/xml';

/** DMN 1.1 to 1.5 differ in the date, and tools differ in the scheme and in what follows it. */
const DMN_NAMESPACE = /^https?:\/\/www\.omg\.org\/spec\/DMN\/\d{8}(?:\/(?:MODEL\/?|dmn\d*\.xsd)?)?$/;

export const CAMUNDA = 'http://camunda.org/schema/1.0/dmn';
export const ZEEBE = 'http://camunda.org/schema/zeebe/1.0';
const MODELER = 'http://camunda.org/schema/modeler/1.0';

/** Camunda's editor gives each column a type, right or not, so only in the standard's files are types enforced. */
export type Dialect = 'standard' | 'camunda7' | 'camunda8';

export function isDmnNamespace(namespace: string): boolean {
  return DMN_NAMESPACE.test(namespace);
}

export function isDmn(root: XmlElement): boolean {
  return root.name === 'definitions' && isDmnNamespace(root.namespace);
}

export function dialectOf(root: XmlElement): Dialect {
  const platform = root.attribute('executionPlatform', MODELER);
  if (platform === 'Camunda Cloud') return 'camunda8';
  return platform !== undefined || root.attribute('namespace') === CAMUNDA ? 'camunda7' : 'standard';
}

export function isTrue(value: string | undefined): boolean {
  return value?.trim() === 'true' || value?.trim() === '1';
}
