import { readingsOf, type Expression } from '@millrace/feel';
import { FACTS_NAME } from '../model/people.ts';
import { quote } from '../quote.ts';
import type { BpmnFile } from './bpmn-file.ts';

/** What is wrong with the way in which an expression reads `millrace`, if anything. Such a slip would only give null. */
export function wrongFactIn(file: BpmnFile, expression: Expression): string | undefined {
  if (!expression.source.includes(FACTS_NAME)) return undefined;
  for (const { path } of readingsOf(expression)) {
    const [name, fact, id] = path;
    if (name !== FACTS_NAME || fact === undefined || fact === 'startedBy' || fact === 'startedByName') continue;
    if (fact !== 'completedBy')
      return `There is no ${quote(`${name}.${fact}`)}. Use startedBy, startedByName or completedBy.`;
    if (id !== undefined && file.find(id)?.name !== 'userTask') {
      return `No user task has the id ${quote(id)}. Correct it, and put backticks around an id that has a hyphen.`;
    }
  }
  return undefined;
}
