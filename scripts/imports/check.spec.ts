import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { checkImports } from './check.mjs';

const WORKSPACES = ['xml', 'feel', 'bpmn', 'engine', 'api', 'sdk', 'testing'].map((name) => `packages/${name}`);

function problemsWith(files: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), 'millrace-imports-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const manifests = [...WORKSPACES, 'apps/server', 'apps/web'].map((folder) => {
    const dependencies = folder === 'apps/server' ? { pg: '8' } : {};
    const manifest = { name: `@millrace/${folder.split('/')[1]}`, exports: './src/index.ts', dependencies };
    return [`${folder}/package.json`, JSON.stringify(manifest)];
  });
  const all = {
    'package.json': '{ "devDependencies": { "vitest": "4" } }',
    ...Object.fromEntries(manifests),
    ...files,
  };
  for (const [path, text] of Object.entries<string>(all)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return checkImports(root);
}

it('accepts what follows the rules', () => {
  expect(
    problemsWith({
      'packages/engine/src/index.ts': "import '@millrace/bpmn'; export const id = (process: { id: 1 }) => process.id;",
      'packages/engine/src/index.spec.ts': "import 'vitest'; import './helper.ts'; process.cwd();",
      'packages/engine/src/helper.ts': "import 'node:fs';",
      'packages/sdk/src/index.ts': "import type { Job } from '@millrace/api'; import 'node:http';",
      'packages/testing/src/node/files.ts': "import 'node:fs'; process.cwd();",
      'apps/server/src/index.ts': "import 'pg/lib'; import '../../../migrations/first.ts';",
      'apps/web/src/app/router.tsx': "import '../features/a/index.ts'; import '../shared/api.ts';",
      'apps/web/src/features/a/index.ts': "import './list/row.tsx'; import '../../shared/api.ts';",
      'migrations/first.ts': "import 'pg';",
    }),
  ).toEqual([]);
});

it.each([
  ['packages/feel', "import '@millrace/xml';", 'points the wrong way'],
  ['packages/bpmn', "export * from '@millrace/engine';", 'points the wrong way'],
  ['packages/engine', "await import('@millrace/server');", 'points the wrong way'],
  ['packages/api', "export type A = import('@millrace/feel').A;", 'points the wrong way'],
  ['packages/sdk', "import { type Job } from '@millrace/api';", 'must be `import type`'],
  ['packages/engine', "import '../../bpmn/src/index.ts';", 'leaves packages/engine'],
  ['packages/engine', "import '@millrace/bpmn/src/read.ts';", 'not an entry point'],
  ['packages/xml', "import 'fs';", 'also runs in browsers'],
  ['packages/testing', "import 'node:path';", 'also runs in browsers'],
  ['packages/feel', "export const bytes = Buffer.from('');", 'also runs in browsers'],
  ['packages/engine', 'export const env = globalThis.process.env;', 'also runs in browsers'],
  ['packages/engine', "import 'pg';", 'not a dependency of packages/engine'],
  ['apps/web', "import { ROLES } from '@millrace/api';", 'must be `import type`'],
  ['apps/server', "import 'vitest';", 'not a dependency of apps/server'],
])('refuses in %s: %s', (folder, code, reason) => {
  const file = `${folder}/src/index.ts`;

  const problems = problemsWith({ [file]: `// é\n${code}`, [`${folder}/src/index.spec.ts`]: "import './index.ts';" });

  expect(problems).toEqual([expect.stringContaining(reason)]);
  expect(problems[0]).toContain(`${file}:2: `);
});

it.each([
  ['features/a', '../b/index.ts'],
  ['features/a', '../../app/router.tsx'],
  ['shared', '../features/a/index.ts'],
])("refuses in the web app's %s: %s", (part, target) => {
  expect(problemsWith({ [`apps/web/src/${part}/page.tsx`]: `import '${target}';` })).toEqual([
    expect.stringContaining(`leaves ${part}`),
  ]);
});
