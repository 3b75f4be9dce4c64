import { expect, it, onTestFinished } from 'vitest';
import { startServer } from '../../../../e2e/support/server.ts';
import { startSmtp } from '../../../../e2e/support/smtp.ts';
import { ADMIN_KEY, PATIENTLY } from '../spec-support/nodes.ts';
import { Company, PUBLIC_URL } from './company.fixture.ts';

it('keeps mail in the embedded database through an outage and a restart', { timeout: 180_000 }, async () => {
  const smtp = await startSmtp();
  await smtp.stop();
  const env = { ...smtp.settings(PUBLIC_URL), MILLRACE_API_KEY: ADMIN_KEY };
  const server = await startServer({ database: 'embedded', env });
  onTestFinished(() => server.dispose().then(() => smtp.stop()));
  const company = await Company.open(server, smtp);
  await company.add('manager');
  await company.claim('Before the stop');
  await expect.poll(() => server.output, PATIENTLY).toContain('Check that server, and MILLRACE_SMTP_URL');
  await company.claim('At the stop');

  expect(await server.kill('SIGTERM')).toEqual({ code: 0, signal: null });
  await smtp.start();
  await server.start();
  await company.claim('After the start');

  await expect.poll(() => smtp.mails, PATIENTLY).toHaveLength(3);
  const purposes = ['After the start', 'At the stop', 'Before the stop'];
  expect(company.take()).toEqual(purposes.map((purpose) => `manager: Review the claim – ${purpose}`));
});
