import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { routes, type Route, type RouteName } from '@millrace/api';
import { definitions, processOf } from '@millrace/engine/diagrams';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { Caller } from '../../../../e2e/support/people.ts';
import { startServer } from '../index.ts';
import { ADMIN_KEY, inLine, refusal, Tenant, times, useNodes } from '../spec-support/nodes.ts';
import { formOf, listen, userTask } from '../spec-support/office.ts';

const env = {
  MILLRACE_LIMIT_PROJECTS: '3',
  MILLRACE_LIMIT_PROJECT_FILES: '4',
  MILLRACE_LIMIT_PROJECT_FILE_BYTES: '3000000',
  MILLRACE_LIMIT_PROJECT_BYTES: '4000000',
  MILLRACE_LIMIT_PROJECT_VERSIONS: '3',
  MILLRACE_LIMIT_PROJECT_COMMENTS: '3',
};
const cluster = useNodes(2, { env });

const diagram = (task: string): string => definitions(processOf('main', inLine(userTask(task))));
const FORM = formOf('review');

async function scene(tenant?: Tenant) {
  const place = tenant ?? (await cluster.tenant());
  const analyst = await place.people.add('analyst', { roles: ['analyst'], name: 'Analyst' });
  const body = { name: 'Invoices', files: [{ name: 'main.bpmn', content: diagram('first') }, FORM] };
  const { id, files } = await analyst.call('createProject', { body });
  const [main, form] = files;
  const read = async () =>
    Object.fromEntries((await analyst.call('getProject', { id })).files.map((file) => [file.name, file.content]));
  const save = (content: string, revision: number, by: Caller = analyst) =>
    by.attempt('saveProjectFile', { id, body: { id: main.id, revision, content } });
  const versions = async () => (await analyst.call('listProjectVersions', { id })).items;
  const keep = (name: string) => analyst.call('createProjectVersion', { id, body: { name } });
  return { tenant: place, analyst, id, main, form, read, save, versions, keep };
}

describe('saving', () => {
  it('lets exactly one of many saves from one revision win, on two nodes', async () => {
    const { analyst, main, save, read } = await scene();
    const answers = await times(12, (index) =>
      save(`text ${index}`, main.revision, analyst.via(cluster.nodes[index % 2])),
    );
    const winner = answers.findIndex(({ status }) => status === 200);
    expect(answers.toSpliced(winner, 1)).toMatchObject(
      Array(11).fill(refusal(409, 'FILE_CHANGED', 'Analyst has changed')),
    );
    expect((await read())['main.bpmn']).toBe(`text ${winner}`);
    expect(await save(`text ${winner}`, main.revision), 'a repeat').toMatchObject({
      status: 200,
      body: answers[winner].body,
    });
  });

  it('gives a name to only one of the files that ask for it at once, whatever its case', async () => {
    const { analyst, id } = await scene();
    const add = (name: string) => analyst.attempt('addProjectFiles', { id, body: { files: [{ name, content: '' }] } });
    const answers = await Promise.all(['Prüfung.dmn', 'PRÜFUNG.dmn', 'pru\u0308fung.dmn'].map(add));
    expect(answers.map(({ body }) => String(body.code)).sort()).toEqual([
      'FILE_NAME_TAKEN',
      'FILE_NAME_TAKEN',
      'undefined',
    ]);
  });

  it('sends only the contents that have changed, and tells analysts on another node, but no one else', async () => {
    const { tenant, analyst, id, main, save } = await scene();
    const [{ revision }, operator] = [
      await analyst.call('getProject', { id }),
      await tenant.people.add('operator', { roles: ['operator'] }),
    ];
    const [mine, theirs] = [await listen(analyst.via(cluster.nodes[1])), await listen(operator)];
    await save('changed', main.revision);
    await mine.hears(`project:${id}`);
    const { files } = await analyst.call('getProject', { id, query: { since: revision } });
    expect(files.map(({ content }) => content)).toEqual(['changed', undefined]);
    await tenant.deploy(inLine(userTask('work')));
    await tenant.start('case');
    await expect.poll(() => theirs.text).toMatch(/"keys":\["\d/);
    expect(theirs.text).not.toContain('project:');
  });

  it.each([
    '../x.bpmn',
    'a\\b.bpmn',
    '.hidden.form',
    'nul.dmn',
    'notes.txt',
    'line\nbreak.yaml',
    `${'語'.repeat(100)}.bpmn`,
  ])('refuses the file name %j', async (name) => {
    const { people } = await cluster.tenant();
    const body = { name: 'P', files: [{ name, content: '' }] };
    expect(await people.admin.attempt('createProject', { body })).toMatchObject(
      refusal(400, 'INVALID_REQUEST', 'name'),
    );
  });

  it('keeps to its limits, also under a race, and names each', async () => {
    const { analyst, id, main, save, keep } = await scene();
    const add = (...contents: string[]) =>
      analyst.attempt('addProjectFiles', {
        id,
        body: { files: contents.map((content, index) => ({ name: `${index}.form`, content })) },
      });
    expect(await save('x'.repeat(3_000_001), main.revision)).toMatchObject(
      refusal(413, 'FILE_TOO_LARGE', 'PROJECT_FILE_BYTES'),
    );
    expect(await save('x'.repeat(3_000_000), main.revision)).toMatchObject({ status: 200 });
    expect(await add('x'.repeat(1_000_000))).toMatchObject(refusal(413, 'PROJECT_TOO_LARGE'));
    expect(await add('', '', '')).toMatchObject(refusal(409, 'TOO_MANY_FILES'));
    const sample = { processId: 'main', variables: { text: 'x'.repeat(600_000) } };
    expect(await analyst.attempt('saveProjectSample', { id, body: sample })).toMatchObject(
      refusal(413, 'SAMPLE_TOO_LARGE'),
    );
    const outcomes = async (work: () => Promise<unknown>) =>
      (
        await times(6, () =>
          work().then(
            () => 'made',
            (error: Error) => /TOO_MANY_\w+/.exec(error.message)?.[0],
          ),
        )
      ).filter((one) => one !== 'made');
    expect(await outcomes(() => analyst.call('createProject', { body: { name: 'More' } }))).toEqual(
      Array(4).fill('TOO_MANY_PROJECTS'),
    );
    expect(await outcomes(() => keep('v'))).toEqual(Array(3).fill('TOO_MANY_VERSIONS'));
    const body = { fileId: main.id, text: 'Why?' };
    expect(await outcomes(() => analyst.call('startProjectThread', { id, body }))).toEqual(
      Array(3).fill('TOO_MANY_COMMENTS'),
    );
  });
});

describe('versions', () => {
  it('restores names, contents and deleted files, and keeps what was there', async () => {
    const { analyst, id, main, form, read, save, versions, keep } = await scene();
    const [first, before] = [await keep('First'), await read()];
    await save('later', main.revision);
    await analyst.call('deleteProjectFile', { id, body: { id: form.id } });
    await analyst.call('renameProjectFile', { id, body: { id: main.id, name: 'other.bpmn' } });
    await analyst.call('addProjectFiles', { id, body: { files: [{ name: 'main.bpmn', content: 'newcomer' }] } });
    const later = await read();

    await analyst.call('restoreProjectVersion', { id, body: { id: first.id } });
    expect(await read()).toEqual(before);
    expect(await save('from before the restore', main.revision)).toMatchObject(refusal(409, 'FILE_CHANGED'));
    const listed = await versions();
    expect(listed.map(({ cause }) => cause)).toEqual(['beforeRestore', 'beforeDelete', 'named']);

    await analyst.call('restoreProjectVersion', { id, body: { id: listed[0].id } });
    expect(await read()).toEqual(later);
    await analyst.call('restoreProjectVersion', { id, body: { id: first.id, fileId: form.id } });
    expect(await read()).toEqual({ ...later, [FORM.name]: FORM.content });
  });

  it('loses no save that races with a restore', async () => {
    const { analyst, id, main, read, save, versions, keep } = await scene();
    const first = await keep('First');
    for (let round = 0; round < 8; round++) {
      const { revision } = (await analyst.call('getProject', { id })).files.find((file) => file.id === main.id)!;
      const restoring = analyst.via(cluster.nodes[1]).call('restoreProjectVersion', { id, body: { id: first.id } });
      const [{ status }] = await Promise.all([save(`round ${round}`, revision), restoring]);
      const kept = await analyst.call('getProjectVersion', { id, query: { id: (await versions())[0].id } });
      expect([(await read())['main.bpmn'], kept.files[0].content].includes(`round ${round}`)).toBe(status === 200);
    }
    expect((await versions()).map(({ cause }) => cause)).toEqual([...Array(3).fill('beforeRestore'), 'named']);
    const [{ unused }] = await cluster.query(
      'SELECT count(*)::integer AS unused FROM project_content WHERE checksum NOT IN (SELECT checksum FROM project_version_file)',
    );
    expect(unused).toBe(0);
  });
});

describe('deploying', () => {
  it('deploys the contents that were sent, and only over the versions that were seen', async () => {
    const { analyst, id, main, versions } = await scene();
    const deploy = (task: string, version?: number) => {
      const replaces = version ? [{ kind: 'process', id: 'main', version }] : [];
      return analyst.attempt('deployProject', {
        id,
        body: { files: [{ id: main.id, name: main.name, content: diagram(task) }], replaces },
      });
    };
    const answers = await times(4, (index) => deploy(`task-${index}`));
    const winner = answers.findIndex(({ status }) => status === 200);
    expect(answers.toSpliced(winner, 1)).toMatchObject(Array(3).fill(refusal(409, 'DEPLOYED_MEANWHILE')));
    expect(await deploy('next', 1)).toMatchObject({ body: { processes: [{ id: 'main', version: 2 }] } });

    const wanted = [
      { kind: 'process', id: 'main', version: 1 },
      { kind: 'process', id: 'main' },
      { kind: 'form', id: 'main' },
    ];
    const { files } = await analyst.call('readDeployedFiles', { body: { definitions: wanted } });
    expect(files.map(({ content }) => content)).toEqual([diagram(`task-${winner}`), diagram('next')]);
    const kept = await versions();
    expect(kept).toMatchObject([{ cause: 'deployed' }, { cause: 'deployed' }]);
    const version = await analyst.call('getProjectVersion', { id, query: { id: kept[0].id } });
    expect(version.files.map(({ content }) => content)).toEqual([diagram('next'), FORM.content]);
  });

  it('knows the names that a diagram can use', async () => {
    const { tenant, analyst } = await scene();
    await tenant.sdk.deploy([{ name: 'main.bpmn', content: diagram('first') }, FORM]);
    await tenant.people.add('clerk', { groups: ['finance'], name: 'Clerk' });
    await tenant.sdk.activateJobs({ types: ['charge'], worker: 'spec' });
    await expect
      .poll(() => analyst.call('getKnownNames'), { timeout: 30_000 })
      .toEqual({
        jobTypes: ['charge'],
        groups: ['finance', 'operators'],
        users: [
          { id: 'analyst', name: 'Analyst' },
          { id: 'clerk', name: 'Clerk' },
        ],
        processes: [{ id: 'main', name: null }],
        decisions: [],
        forms: [{ id: 'review', name: null }],
      });
  });
});

describe('access', () => {
  const own = Object.entries<Route>(routes).filter(([, { path }]) => /^\/(?:projects|known-names)/.test(path)) as [
    RouteName,
    Route,
  ][];

  it('is for analysts only', async () => {
    const { tenant, id } = await scene();
    const other = await tenant.people.add('other', { roles: ['operator', 'approver', 'requester', 'viewer'] });
    for (const [name] of own) {
      expect([name, (await other.attempt(name, { id })).status]).toEqual([name, 403]);
      expect([name, (await tenant.people.stranger().attempt(name, { id })).status]).toEqual([name, 401]);
    }
  });

  it('reaches nothing of another namespace, or of another project', async () => {
    const [mine, theirs] = [await scene(), await scene()];
    const version = await theirs.keep('Theirs');
    const thread = await theirs.analyst.call('startProjectThread', {
      id: theirs.id,
      body: { fileId: theirs.main.id, text: 'Why?' },
    });
    const [{ comments }] = (await theirs.analyst.call('listProjectThreads', { id: theirs.id })).items;
    await theirs.tenant.deploy(inLine(userTask('work')));
    const before = await theirs.analyst.call('getProject', { id: theirs.id });
    const file = { id: theirs.main.id, name: 'x.bpmn', content: diagram('x') };
    const calls: [RouteName, object][] = [
      ['saveProjectFile', { body: { id: file.id, revision: 1, content: '' } }],
      ['renameProjectFile', { body: { id: file.id, name: file.name } }],
      ['deleteProjectFile', { body: { id: file.id } }],
      ['createProjectVersion', { body: { name: 'x', givenUp: file } }],
      ['deployProject', { body: { files: [file], replaces: [] } }],
      ['getProjectVersion', { query: { id: version.id } }],
      ['restoreProjectVersion', { body: { id: version.id } }],
      ['deleteProjectVersion', { body: { id: version.id } }],
      ['deleteProjectVersion', { body: { id: 'no number' } }],
      ['deleteProjectComment', { body: { id: comments[0].id } }],
      ['startProjectThread', { body: { fileId: file.id, text: 'x' } }],
      ['replyToProjectThread', { body: { id: thread.id, text: 'x' } }],
      ['resolveProjectThread', { body: { id: thread.id, resolved: true } }],
    ];
    for (const [name, parts] of calls) {
      expect(await mine.analyst.attempt(name, { id: theirs.id, ...parts }), name).toMatchObject(
        refusal(404, 'PROJECT_NOT_FOUND'),
      );
      expect(await mine.analyst.attempt(name, { id: mine.id, ...parts }), name).toMatchObject({ status: 404 });
    }
    for (const id of [theirs.id, '99999999999999999999', 'x']) {
      expect(await mine.analyst.attempt('getProject', { id })).toMatchObject(refusal(404, 'PROJECT_NOT_FOUND'));
    }
    expect((await mine.analyst.call('listProjects')).items.map(({ id }) => id)).toEqual([mine.id]);
    expect(await theirs.analyst.call('getProject', { id: theirs.id })).toEqual(before);
    const body = { definitions: [{ kind: 'process', id: 'main' }] };
    expect((await theirs.analyst.call('readDeployedFiles', { body })).files).toHaveLength(1);
    expect((await mine.analyst.call('readDeployedFiles', { body })).files).toEqual([]);
    expect((await mine.analyst.call('getKnownNames')).processes).toEqual([]);
    const approver = await theirs.tenant.people.add('approver', { roles: ['approver', 'requester'] });
    expect(await approver.attempt('readDeployedFiles', { body })).toMatchObject({ status: 403 });
  });
});

async function embedded(): Promise<Tenant> {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-projects-'));
  const node = await startServer({ host: '127.0.0.1', port: 0, dataDir: join(folder, 'data'), apiKey: ADMIN_KEY, env });
  onTestFinished(async () => {
    await node.close();
    rmSync(folder, { recursive: true });
  });
  return new Tenant(node, 'default');
}

it.each([
  ['PostgreSQL', () => cluster.tenant()],
  ['the embedded database', embedded],
])('takes a project from its making to the bin, on %s', { timeout: 120_000 }, async (_, open) => {
  const { tenant, analyst, id, main, read, save, versions } = await scene(await open());
  const colleague = await tenant.people.add('colleague', { roles: ['analyst'] });
  const threads = async () => (await analyst.call('listProjectThreads', { id })).items;

  await analyst.call('addProjectFiles', {
    id,
    body: { files: [{ name: 'MAIN.bpmn', content: diagram('imported') }], replace: true },
  });
  await analyst.call('deployProject', {
    id,
    body: { files: [{ id: main.id, name: main.name, content: diagram('a') }], replaces: [] },
  });
  await analyst.call('restoreProjectVersion', { id, body: { id: (await versions())[1].id } });
  expect((await read())['main.bpmn']).toBe(diagram('first'));
  await analyst.call('saveProjectSample', { id, body: { processId: 'main', variables: { total: 40 } } });
  expect((await colleague.call('getProject', { id })).samples).toEqual([
    { processId: 'main', variables: { total: 40 } },
  ]);

  const thread = await analyst.call('startProjectThread', {
    id,
    body: { fileId: main.id, elementId: 'first', text: 'Why?' },
  });
  await colleague.call('resolveProjectThread', { id, body: { id: thread.id, resolved: true } });
  expect(await threads()).toMatchObject([{ elementId: 'first', resolved: { by: { id: 'colleague' } } }]);
  await colleague.call('replyToProjectThread', { id, body: { id: thread.id, text: 'Because' } });
  const [{ comments, resolved }] = await threads();
  expect([resolved, ...comments.map(({ text }) => text)]).toEqual([null, 'Why?', 'Because']);
  const remove = (by: Caller, index: number) =>
    by.attempt('deleteProjectComment', { id, body: { id: comments[index].id } });
  expect(await remove(colleague, 0)).toMatchObject(refusal(403, 'NOT_YOUR_COMMENT'));
  await Promise.all([remove(analyst, 0), remove(colleague, 1)]);
  expect(await threads()).toEqual([]);

  expect(await analyst.attempt('purgeProject', { id })).toMatchObject(refusal(409, 'PROJECT_NOT_DELETED'));
  await analyst.call('deleteProject', { id });
  expect(await save('in the bin', main.revision)).toMatchObject(refusal(409, 'PROJECT_DELETED'));
  await analyst.call('recoverProject', { id });
  await analyst.call('renameProject', { id, body: { name: 'Back' } });
  expect((await analyst.call('listProjects')).items).toMatchObject([{ name: 'Back', deletedAt: null }]);
  await analyst.call('deleteProject', { id });
  await analyst.call('purgeProject', { id });
  expect((await analyst.call('listProjects')).items).toEqual([]);
  expect((await analyst.call('getKnownNames')).processes).toHaveLength(1);
});
