import type { JsonObject } from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';
import type { FormChoice } from '../../model/people.ts';
import { quote, shorten } from '../../quote.ts';
import { ZEEBE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { reportInvalid, textOf } from '../values.ts';
import { readBinding } from './binding.ts';

const EMBEDDED = 'camunda-forms:bpmn:';

const processOf = (element: XmlElement): XmlElement =>
  element.name === 'process' || !element.parent ? element : processOf(element.parent);

const embeddedFormsOf = (process: XmlElement): XmlElement[] =>
  process.childrenNamed('extensionElements').flatMap((holder) => holder.childrenNamed('userTaskForm', ZEEBE));

/** A tool may leave an empty one behind, which counts as none. */
function parseForm(text: string): JsonObject | string {
  if (/^\s*(?:\{\s*\}\s*)?$/.test(text)) return {};
  try {
    const form = JSON.parse(text) as JsonObject | null;
    return Array.isArray(form?.components) ? form : 'it has no list of "components"';
  } catch (error) {
    return shorten(error instanceof Error ? error.message : String(error), 200);
  }
}

function readEmbedded(source: Source, definition: XmlElement, id: string): FormChoice {
  const { file } = source;
  const element = embeddedFormsOf(processOf(source.element)).find((each) => textOf(each, 'id') === id);
  if (!element) {
    source.reportDangling('formKey', id, 'zeebe:userTaskForm', definition);
    return {};
  }
  const form = file.forms.get(element) ?? parseForm(element.text);
  file.forms.set(element, form);
  if (typeof form !== 'string') {
    if (form.components) return { embeddedForm: form };
    const cause = `has the embedded form ${quote(id)}, which is empty, so the inbox shows a generated one.`;
    source.report('NO_EFFECT', `${cause} Paste the JSON from a form-js editor.`, element);
    return {};
  }
  const cause = `has the embedded form ${quote(id)}, which is not a form: ${form}.`;
  source.report('INVALID_VALUE', `${cause} Paste the JSON from a form-js editor.`, element);
  return {};
}

export function readFormChoice(source: Source): FormChoice {
  const definition = source.extension(ZEEBE, 'formDefinition');
  if (!definition) return {};
  const [id, key] = [textOf(definition, 'formId'), textOf(definition, 'formKey')];
  if (id !== undefined) {
    if (id.startsWith('=')) reportInvalid(source, definition, 'formId', 'the id itself, not an expression');
    return { form: { id, binding: readBinding(source, definition) } };
  }
  if (key?.startsWith(EMBEDDED)) return readEmbedded(source, definition, key.slice(EMBEDDED.length));
  const external = key ?? textOf(definition, 'externalReference');
  if (external !== undefined) {
    const cause = `names the form ${quote(external)} of another application, so the inbox shows a generated one.`;
    source.report('NO_EFFECT', `${cause} Deploy a form-js form, and name it as formId.`, definition);
  }
  return {};
}
