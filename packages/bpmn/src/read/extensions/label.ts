import type { LabelDefinition } from '../../model/people.ts';
import { quote } from '../../quote.ts';
import { readDynamic, requireDynamic } from '../expressions.ts';
import { MILLRACE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { reportInvalid, requireText } from '../values.ts';

/** Each is stored with every task, and worked out again when a variable changes. */
const MAX_COLUMNS = 12;
const MAX_NAME_LENGTH = 60;

export function readLabel(source: Source): LabelDefinition | undefined {
  const heading = source.extension(MILLRACE, 'case');
  const elements = source.extensions(MILLRACE, 'column');
  if (!heading && elements.length === 0) return undefined;
  if (elements.length > MAX_COLUMNS) {
    source.report('INVALID_VALUE', `has over ${MAX_COLUMNS} millrace:column. Keep those that tell cases apart.`);
  }
  const columns: LabelDefinition['columns'] = [];
  for (const element of elements.slice(0, MAX_COLUMNS)) {
    const name = requireText(source, element, 'name', 'Amount');
    if (name.length > MAX_NAME_LENGTH) reportInvalid(source, element, 'name', `up to ${MAX_NAME_LENGTH} characters`);
    if (name !== '' && columns.some((column) => column.name === name)) {
      source.report('CONFLICTING_SETTINGS', `has two columns named ${quote(name)}. Rename one.`, element);
    }
    const currency = readDynamic(source, element, 'currency');
    if (typeof currency === 'string' && !/^[a-z]{3}$/i.test(currency)) {
      reportInvalid(source, element, 'currency', 'a code of three letters, such as EUR');
    }
    columns.push({ name, value: requireDynamic(source, element, 'value', '=amount'), ...(currency && { currency }) });
  }
  return { title: heading && readDynamic(source, heading, 'title'), columns };
}
