import { spawnSync } from 'node:child_process';
import { readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { folderWith } from '../../../../e2e/cli/files.ts';
import { builtCommand, runCommand } from '../../../../e2e/support/command.ts';
import { ROOT } from '../../../../scripts/workspaces.mjs';
import { printable } from '../output.ts';
import { order } from './order.fixture.ts';

beforeAll(builtCommand);

const AWKWARD = { xml: "a&quot;; */ `${x}` \\&#10;&#x2028;&#x9b;'", text: 'a"; */ `${x}` \\\n\u2028\u009b\'' };

/** Each line that ends in `// wrong` must fail to compile, and no other. */
const PROGRAM = `
import { BpmnError, Millrace, typedHandler, type JobHandlers, type StatusResult } from '@millrace/sdk';
import { z } from 'zod';
import type { ErrorCode, JobType, Names } from './generated/names.js';

const millrace = new Millrace<Names>();
const untyped: Millrace = millrace;
untyped.work({ anything: ({ variables }) => ({ total: variables.total }) });

millrace.start({ workflowType: 'order' });
millrace.start({ workflowType: 'ordre' }); // wrong
millrace.publish({ name: 'Dispatched', correlationKey: '1' });
millrace.publish({ name: 'Despatched' }); // wrong
millrace.signal('w', { name: 'Dispatched' });
millrace.signal('w', { name: 'Despatched' }); // wrong
millrace.update('w', { name: 'Dispatched' });
millrace.update('w', { name: 'Despatched' }); // wrong
millrace.broadcast({ name: 'Dispatched' }); // wrong
millrace.resolveIncident('1', { action: 'retry', reason: 'Mended' });
millrace.resolveIncident('1', { action: 'throw', reason: 'Fraud', code: 'Declined' }); // wrong
new BpmnError<ErrorCode>('CardDeclined');
new BpmnError<ErrorCode>('CardDenied'); // wrong

millrace.work({ ${printable(JSON.stringify(AWKWARD.text))}: () => {}, refund: () => {}, audit: () => {} });
millrace.work({ refund: () => {}, audti: () => {} }); // wrong
millrace.work<{ total: number }>({ refund: ({ variables }) => variables.total.toFixed() });
millrace.debug({ jobKey: '1' }, { refnud: () => {} }); // wrong
export const apart = { refund() {}, refnud() {} } satisfies JobHandlers<object, JobType>; // wrong
millrace.work({ 'find-charge': (): StatusResult => ({ effect: 'applied', result: { receipt: 'r' } }) });
millrace.work({ 'find-charge': (): StatusResult => ({ effect: 'done' }) }); // wrong

const input = z.object({ total: z.string().transform(Number) });
const output = z.object({ receipt: z.string(), state: z.enum(['paid', 'held']).default('paid') });
const refund = typedHandler({ input, output }, async ({ variables }) => ({ receipt: variables.total.toFixed() }));
millrace.work({ refund, audit: ({ variables }) => ({ total: variables.total }) });
millrace.work<{ id: string }>({ refund, audit: ({ variables }) => variables.id.trim() });
typedHandler({ output }, async ({ variables }) => ({ receipt: String(variables.any), state: 'held' }));
typedHandler({ output }, () => ({ receipt: 'r', state: 'held' }));
const nested = z.object({ rows: z.array(z.tuple([z.literal(1), z.date()])), rest: z.json() });
typedHandler({ output: nested }, async () => ({ rows: [[1, new Date()]], rest: { a: [1] } }));
typedHandler({ output: nested }, async () => ({ rows: [[1]], rest: null })); // wrong
typedHandler({ input }, () => {});
typedHandler({ output }, () => {}); // wrong
typedHandler({ input }, ({ variables }) => variables.totl); // wrong
typedHandler({ input, output }, () => ({ receipt: 1 })); // wrong
typedHandler({ input, output }, async () => ({})); // wrong
`;

it('writes types with which only the right names compile', async () => {
  const cwd = await folderWith(order(AWKWARD.xml), { name: 'program.mts', content: PROGRAM });
  await symlink(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));

  expect(await runCommand(['types', '.', '--out', 'generated/names.ts'], { cwd })).toMatchObject({ code: 0 });

  const options = '--noEmit --strict --skipLibCheck --module nodenext --types node --pretty false program.mts'.split(
    ' ',
  );
  const { stdout } = spawnSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), ...options], {
    cwd,
    encoding: 'utf8',
  });
  const refused = [...stdout.matchAll(/^(\S+)\((\d+),\d+\): error/gm)].map(([, file, line]) => `${file}:${line}`);
  const wrong = PROGRAM.split('\n').flatMap((line, index) =>
    line.endsWith('// wrong') ? [`program.mts:${index + 1}`] : [],
  );
  expect(refused, stdout).toEqual(wrong);
});

it('prints what it would write, and warns of a name that is computed', async () => {
  const cwd = await folderWith(order(AWKWARD.xml));

  const { stdout, stderr } = await runCommand(['types', 'order.bpmn'], { cwd });
  await runCommand(['types', 'order.bpmn', '--out', 'names.ts'], { cwd });

  expect(await readFile(join(cwd, 'names.ts'), 'utf8')).toBe(stdout);
  expect(stderr).toBe('order.bpmn: warning: "tell" computes its name (=channel), so JobType leaves it out.\n');
});

it('overwrites its own file, and no other', async () => {
  const cwd = await folderWith(order(), { ...order('pay'), name: 'new.bpmn' });

  await runCommand(['types', 'order.bpmn', '--out', 'names.ts'], { cwd });
  const again = await runCommand(['types', 'new.bpmn', '--out', 'names.ts', '--json'], { cwd });
  const slip = await runCommand(['types', 'new.bpmn', '--out', 'order.bpmn'], { cwd });

  expect(JSON.parse(again.stdout).names.jobType).toEqual(['audit', 'find-charge', 'pay', 'refund']);
  expect(await readFile(join(cwd, 'names.ts'), 'utf8')).toContain('"pay"');
  expect(slip.code).toBe(2);
  expect(await readFile(join(cwd, 'order.bpmn'), 'utf8')).toBe(order().content);
});
