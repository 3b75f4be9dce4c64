import { basename, relative, resolve } from 'node:path';
import { columns } from '../output.ts';
import type { Database } from './server-code.ts';

interface Keys {
  firstKey: string | undefined;
  demoKey: string | undefined;
  hasOwnKey: boolean;
}

const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** What to type to run this same program again, so that the examples can be pasted. */
function commandName(): string {
  const script = process.argv[1] ?? 'millrace';
  if (/[\\/]node_modules[\\/]/.test(script)) return 'npx millrace';
  return basename(script) === 'millrace' ? 'millrace' : `node ${quoted(relative(process.cwd(), script))}`;
}

/** Leaves out the user, the password and the parameters, which may hold one. */
function describeDatabase({ dataDir, databaseUrl }: Database): string {
  if (databaseUrl === undefined) return `embedded, in ${resolve(dataDir)}`;
  const url = URL.canParse(databaseUrl) ? new URL(databaseUrl) : undefined;
  return url?.host ? `PostgreSQL at ${url.host}${url.pathname}` : 'PostgreSQL, as DATABASE_URL says';
}

export function describeServer(
  url: string,
  database: Database,
  { host, testClock }: { host: string; testClock?: boolean },
): string[] {
  const elsewhere = host === '0.0.0.0' || host === '::' ? ' and every other address of this machine' : '';
  return [
    `Millrace is listening on ${url}${elsewhere}`,
    `Database: ${describeDatabase(database)}`,
    ...(testClock ? ['The clock is stopped (--test-clock): no timer fires until you advance it.'] : []),
  ];
}

function chooseKey({ firstKey, demoKey, hasOwnKey }: Keys): { key?: string; about: string } {
  if (firstKey) return { key: firstKey, about: "This is the administrator's API key. Keep it: it is shown only now." };
  if (hasOwnKey) return { about: "The administrator's API key is the one in MILLRACE_API_KEY." };
  if (demoKey) return { key: demoKey, about: "This administrator's API key works until the demo stops." };
  return { about: 'The first start showed an API key. If it is lost, start with MILLRACE_API_KEY set to a new one.' };
}

export function describeAccess(url: string, keys: Keys): string[] {
  const { key, about } = chooseKey(keys);
  return [
    '',
    about,
    `In another terminal${key ? '' : ', with MILLRACE_API_KEY set'}:`,
    '',
    `  export MILLRACE_URL=${quoted(url)}`,
    ...(key ? [`  export MILLRACE_API_KEY=${quoted(key)}`] : []),
  ];
}

function demoSteps(testClock: boolean): string[][] {
  return [
    ['list', 'five orders, each on another path, and some claims, refunds and more orders'],
    ['history order-1003', 'a refused booking: refund, then release'],
    ['show order-1005', 'it waits for dispatch'],
    testClock
      ? ['advance-clock 48h', 'now it is a task for a person']
      : ['publish order-dispatched --key order-1005', 'now it completes'],
    [`start order-fulfilment --input '{"orderId":"order-1","total":40}'`],
  ];
}

const FIRST_STEPS = [['deploy FILE_OR_FOLDER'], ['start PROCESS_ID'], ['list']];

interface Start {
  demo: boolean;
  testClock: boolean;
  link: string | undefined;
}

function describeSignIn(url: string, { demo, link }: Start): string[] {
  if (!link) return [`Sign in at ${url}. If no administrator can, \`${commandName()} admin-link\` makes a link.`];
  const then = demo ? 'switch between an analyst, two approvers and an operator' : 'choose a password';
  return [`Open this link to sign in as the administrator, and ${then}. It works once:`, link];
}

export function describeNextSteps(url: string, start: Start): string[] {
  const { demo, testClock } = start;
  const name = commandName();
  const steps = [...(demo ? demoSteps(testClock) : FIRST_STEPS), ['--help']];
  const rows = steps.map(([step, note]) => [`  ${name} ${step}`, note ? `# ${note}` : '']);
  return [
    '',
    ...columns(rows),
    '',
    `The API is described at ${url}/openapi.json`,
    '',
    ...describeSignIn(url, start),
    '',
    'Ready. Press Ctrl-C to stop.',
  ];
}
