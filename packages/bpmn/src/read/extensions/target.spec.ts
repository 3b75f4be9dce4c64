import { expect, it } from 'vitest';
import { diagram, errorsOf, extensions, read, START } from '../../spec-support/diagram.ts';

const withTarget = (attributes: string) => diagram(extensions(`<millrace:target ${attributes}/>`) + START);

it("reads a process's target", () => {
  const { processes, problems } = read(withTarget('duration="PT48H"'));

  expect(processes).toMatchObject([{ targetMs: 48 * 3_600_000 }]);
  expect(problems).toEqual([]);
});

it.each([
  ['', 'MISSING_VALUE'],
  ['duration="soon"', 'INVALID_VALUE'],
  ['duration="0s"', 'INVALID_VALUE'],
  ['duration="99999d"', 'INVALID_VALUE'],
])('refuses the target <%s>', (attributes, code) => {
  expect(errorsOf(withTarget(attributes))).toEqual([expect.stringContaining(code)]);
});
