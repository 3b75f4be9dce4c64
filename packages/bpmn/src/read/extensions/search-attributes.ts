import type { SearchAttribute } from '../../model/values.ts';
import { quote } from '../../quote.ts';
import { nothing, readExpression } from '../expressions.ts';
import { MILLRACE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { reportInvalid, reportMissing, requireText } from '../values.ts';

/** Each is a row and an index entry for every instance. */
const MAX_ATTRIBUTES = 20;

/** The fields and keywords of a filter, which ignores case. */
export const RESERVED_ATTRIBUTE_NAMES: ReadonlySet<string> = new Set(
  `workflowId workflowType version status outcome parked replaced activeElement startTime closeTime duration target targetTime
  taskQueue executionId jobType jobWaitingSince effectState incidentCode incidentElement incidentOwner incidentTime
  incidentCause suspended and or not in between starts_with is null true false now`
    .toLowerCase()
    .split(/\s+/),
);

export function readSearchAttributes(source: Source): SearchAttribute[] | undefined {
  const elements = source.extensions(MILLRACE, 'searchAttribute');
  if (elements.length === 0) return undefined;
  if (elements.length > MAX_ATTRIBUTES) {
    source.report(
      'INVALID_VALUE',
      `has over ${MAX_ATTRIBUTES} millrace:searchAttribute. Keep those that people search by.`,
    );
  }
  const taken = new Set<string>();
  return elements.slice(0, MAX_ATTRIBUTES).map((element) => {
    const name = requireText(source, element, 'name', 'customerId');
    const folded = name.toLowerCase();
    if (!/^(?:[a-z]\w{0,63})?$/.test(folded)) {
      reportInvalid(source, element, 'name', 'a letter and up to 63 more letters, digits or _, such as customerId');
    } else if (RESERVED_ATTRIBUTE_NAMES.has(folded)) {
      const cause = `has a search attribute named ${quote(name)}, which already means something in a filter.`;
      source.report('INVALID_VALUE', `${cause} Choose another name.`, element);
    } else if (name !== '' && taken.has(folded)) {
      source.report('CONFLICTING_SETTINGS', `has two search attributes named ${quote(name)}. Rename one.`, element);
    }
    taken.add(folded);
    const value = readExpression(source, element, 'value');
    if (!value) reportMissing(source, element, 'value', '=customer.id');
    return { name, value: value ?? nothing() };
  });
}
