import type { XmlElement } from '@millrace/xml';
import { Model } from './model.ts';
import { isDmn, isDmnNamespace } from './namespaces.ts';

/** The file's model, then those that it imports, directly or not. */
export function loadModels(root: XmlElement, siblings: readonly XmlElement[]): [Model, ...Model[]] {
  const main = new Model(root);
  const models = new Map([[root, main]]);
  const files = [root, ...siblings.filter((sibling) => sibling !== root && isDmn(sibling))];
  // A Map's iteration also visits what is added during it.
  for (const model of models.values()) {
    for (const element of model.root.childrenNamed('import')) {
      const file = findImported(element, model, files);
      if (!file) continue;
      const imported = models.get(file) ?? new Model(file);
      models.set(file, imported);
      model.imports.push({ name: element.attribute('name') ?? '', model: imported });
    }
  }
  for (const model of models.values()) model.declareNames(models.values());
  return [main, ...[...models.values()].slice(1)];
}

function findImported(element: XmlElement, model: Model, files: XmlElement[]): XmlElement | undefined {
  const namespace = element.attribute('namespace') ?? '';
  const type = element.attribute('importType');
  if (type !== undefined && !isDmnNamespace(type)) {
    const message = `The import of "${namespace}" is not DMN, so its types are not checked and its models cannot be called. Use item definitions and FEEL instead.`;
    model.reporter.warn(element, 'UNSUPPORTED_IMPORT', message);
    return undefined;
  }
  const candidates = files.filter((file) => file !== model.root && file.attribute('namespace') === namespace);
  if (candidates.length === 1) return candidates[0];
  const message =
    candidates.length === 0
      ? `No other DMN file of this deployment has the namespace "${namespace}". Deploy the imported file together with this one.`
      : `Several DMN files have the imported namespace "${namespace}". Give each file a namespace of its own.`;
  model.reporter.error(element, 'UNRESOLVED_IMPORT', message);
  return undefined;
}
