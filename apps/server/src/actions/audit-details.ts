import type { InstanceAction } from '@millrace/api';
import type { AuditDetails } from '../audit/record.ts';
import { migrationDetails } from '../migration/command.ts';

const MAX_NAMES = 50;
const MAX_NAME_LENGTH = 255;

export const namesOf = (variables: object | undefined): string[] | undefined =>
  variables &&
  Object.keys(variables)
    .slice(0, MAX_NAMES)
    .map((name) => name.slice(0, MAX_NAME_LENGTH));

/** The action's own fields, with only the names of its variables. */
export function detailsOf(action: InstanceAction): AuditDetails {
  if (action.type === 'signal') return { name: action.name, variables: namesOf(action.input) };
  if (action.type === 'migrate') return migrationDetails(action);
  const { type: _type, ...fields } = action;
  return { ...fields, variables: 'variables' in fields ? namesOf(fields.variables) : undefined };
}
