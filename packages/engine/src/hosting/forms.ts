import type { Process } from '@millrace/bpmn';
import type { Json } from '@millrace/feel';
import { checkForm } from '@millrace/forms';
import type { Problem } from '@millrace/xml';

/** A form-js form. The engine only binds a task to one of its versions. */
export interface Form {
  id: string;
  versionTag?: string;
}

export interface FormReading {
  readable: boolean;
  forms: Form[];
  problems: Problem[];
}

const refuse = (readable: boolean, code: string, message: string, line?: number): FormReading => ({
  readable,
  forms: [],
  problems: [{ severity: 'error', code, message, ...(line !== undefined && { line }) }],
});

/** Camunda 7's forms have no id, as it names them by their file. */
export function readForm(text: string, fileName: string): FormReading {
  let form: Json;
  try {
    form = JSON.parse(text);
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    const position = /position (\d+)/.exec(cause)?.[1];
    const line = position === undefined ? undefined : text.slice(0, Number(position)).split('\n').length;
    return refuse(
      false,
      'MALFORMED_JSON',
      `The file is not valid JSON: ${cause.replaceAll(/\s+/g, ' ')}. Correct it, or save it again.`,
      line,
    );
  }
  if (typeof form !== 'object' || form === null || !('components' in form) || !Array.isArray(form.components)) {
    return refuse(false, 'NOT_A_FORM', 'The JSON has no list of "components". Make the form with a form-js editor.');
  }
  const id = 'id' in form ? form.id : /([^/\\]+)\.form$/i.exec(fileName)?.[1];
  if (typeof id !== 'string' || id === '') {
    return refuse(true, 'FORM_WITHOUT_ID', 'The form has no "id", so no task can refer to it. Give it one.');
  }
  const tag = 'versionTag' in form ? form.versionTag : undefined;
  const versionTag = typeof tag === 'string' && tag.trim() !== '' ? tag.trim() : undefined;
  return { readable: true, forms: [{ id, versionTag }], problems: checkForm(form) };
}

/** The findings in the forms that a diagram holds, each under the first element that shows the form. */
export function checkEmbeddedForms({ nodes }: Process): Problem[] {
  const seen = new Set<Json>();
  return [...nodes.values()].flatMap((node) => {
    const form = 'embeddedForm' in node ? node.embeddedForm : undefined;
    if (!form || seen.has(form)) return [];
    seen.add(form);
    const { id, line } = node;
    return checkForm(form).map((finding) => ({
      ...finding,
      message: `In the form of "${id}": ${finding.message}`,
      elementId: id,
      line,
    }));
  });
}
