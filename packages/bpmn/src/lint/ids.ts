import { textOf } from '../read/values.ts';
import type { Rule } from './rule.ts';

/** Ids become keys in the database, whose indexes hold only so much. */
const MAX_ID_LENGTH = 255;

export const ids: Rule = ({ file }) => {
  for (const element of file.elements) {
    const id = textOf(element, 'id');
    if (id === undefined || file.notExecutable.has(element)) continue;
    const first = file.find(id);
    if (first && first !== element) {
      const cause = `has the same id as the ${first.name} at line ${first.line}.`;
      file.sourceOf(element).report('DUPLICATE_ID', `${cause} Give each element an id of its own.`);
    } else if (id.length > MAX_ID_LENGTH) {
      file.sourceOf(element).report('INVALID_ID', `has an id of over ${MAX_ID_LENGTH} characters. Shorten it.`);
    }
  }
};
