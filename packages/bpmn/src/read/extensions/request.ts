import type { ProcessNode } from '../../model/nodes.ts';
import { splitList, type RequestDefinition } from '../../model/people.ts';
import { readDynamic } from '../expressions.ts';
import { MILLRACE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { reportInvalid, textOf } from '../values.ts';

export function readRequest(source: Source, { startEvents }: ProcessNode): RequestDefinition | undefined {
  const at = source.extension(MILLRACE, 'request');
  if (!at) return undefined;
  const written = textOf(at, 'groups');
  const groups = splitList(written?.toLowerCase());
  if (written !== undefined && (written.startsWith('=') || groups.length === 0)) {
    reportInvalid(source, at, 'groups', 'names of groups with commas between, or leave it out for every requester');
  }
  const start = startEvents.find(({ triggers }) => triggers.length === 0);
  if (!start) {
    const mend = 'Add a plain start event, or remove millrace:request.';
    source.report('NO_START_EVENT', `is open to requesters, but has no start event that a person can use. ${mend}`, at);
  }
  return { groups, result: readDynamic(source, at, 'result'), form: start?.form, embeddedForm: start?.embeddedForm };
}
