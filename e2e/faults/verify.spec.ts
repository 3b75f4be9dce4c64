import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { oneTask } from '../sdk/diagrams.ts';
import { startServer } from '../support/server.ts';

it('fails for each stored state that is not the fold of its history, names it, and repairs it', async () => {
  const server = await startServer();
  const database = new pg.Client(server.databaseUrl);
  await database.connect();
  onTestFinished(() => database.end().then(() => server.dispose()));
  const millrace = server.client();
  await millrace.deploy([oneTask('approval')]);
  for (const workflowId of ['altered', 'cut-short', 'intact']) {
    await millrace.start({ workflowType: 'approval', workflowId, input: { payee: 'Alice' } });
  }
  async function corrupt(workflowId: string, change: (state: string) => string) {
    const { rows } = await database.query('SELECT state FROM instance WHERE workflow_id = $1', [workflowId]);
    const state = Buffer.from(change(rows[0].state.toString('latin1')), 'latin1');
    await database.query('UPDATE instance SET state = $2 WHERE workflow_id = $1', [workflowId, state]);
  }
  expect(await server.verify()).toMatchObject({ code: 0, stdout: '3 instances checked, 0 differences\n' });

  await corrupt('altered', (state) => state.replace('Alice', 'Alize'));
  await corrupt('cut-short', (state) => state.slice(0, -10));
  const asText = await server.verify();
  const asJson = await server.verify('--json');

  expect(asText).toMatchObject({ code: 1, stdout: expect.stringMatching(/^default\/altered \(instance \d+\): /m) });
  const { instances, differences } = JSON.parse(asJson.stdout);
  expect([asJson.code, instances]).toEqual([1, 3]);
  expect(new Set(differences.map(({ workflowId }) => workflowId))).toEqual(new Set(['altered', 'cut-short']));

  expect(await server.verify('--repair')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /^repaired: default\/altered .*\n3 instances checked, 2 differences repaired, 0 left\n$/ms,
    ),
    stderr: '',
  });
  expect((await millrace.get('altered')).variables).toEqual({ payee: 'Alice' });
});
