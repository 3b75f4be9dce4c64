import { expect, expectAccessible, expectNoOverflow, MARKUP, PHONE, test } from '../support/index.ts';

const [OLD, NEW] = ['correct horse battery', 'a wholly new phrase'];

test('a password is changed only with the old one, and other sessions are signed out', async ({ site }) => {
  const [first, second] = [await site.person('clerk', { password: OLD }), await site.people.signIn('clerk')];
  const here = site.people.stranger();
  await here.call('signIn', { body: { username: 'clerk', password: OLD } });
  const page = await site.open(Object.assign(here, { username: 'clerk' }), '/profile');
  const sessions = page.getByRole('list', { name: 'Sessions' }).getByRole('listitem');
  const change = async (current: string, password: string, again: string) => {
    await page.getByLabel('Current password').fill(current);
    await page.getByLabel('New password', { exact: true }).fill(password);
    await page.getByLabel('New password again').fill(again);
    await page.keyboard.press('Enter');
  };

  await expect(sessions).toHaveCount(3);
  await sessions.last().getByRole('button', { name: 'Sign out' }).click();
  await expect(sessions).toHaveCount(2);
  expect((await first.attempt('getSession')).status).toBe(401);

  await change(OLD, NEW, 'something else');
  await expect(page.getByLabel('New password again')).toHaveAccessibleDescription(/The two differ/);
  await change(OLD, 'short', 'short');
  await expect(page.getByLabel('New password', { exact: true })).toHaveAccessibleDescription(/fewer than 12/);
  await change('a guess', NEW, NEW);
  await expect(page.getByLabel('Current password')).toHaveAccessibleDescription(/current password is wrong/);
  await expectAccessible(page);
  await change(OLD, NEW, NEW);

  await expect(sessions).toHaveText([/This browser/]);
  expect((await second.attempt('getSession')).status).toBe(401);
  await site.people.stranger().call('signIn', { body: { username: 'clerk', password: NEW } });
});

test('an absence covers whole days where one lives, survives a reload unsaved, and is ended', async ({ site }) => {
  const [away, substitute] = [await site.person('away'), await site.person('substitute', { name: MARKUP })];
  const page = await site.open(away, '/profile', PHONE);
  const section = page.getByRole('region', { name: 'Absence' });

  // London's clocks go back on the last of these days.
  await section.getByLabel('First day away').fill('2020-07-01');
  await section.getByLabel('Last day away').fill('2099-10-25');
  await section.getByRole('combobox', { name: 'Substitute' }).fill('subst');
  await page.getByRole('option', { name: MARKUP }).click();
  await page.reload();
  await section.getByRole('button', { name: 'Save absence' }).click();

  await expect(section.getByRole('note')).toHaveText(`Away until 25 Oct 2099. ${MARKUP} stands in.`);
  const { absence } = await away.call('getProfile');
  expect(absence).toMatchObject({ from: '2020-06-30T23:00:00.000Z', until: '2099-10-26T00:00:00.000Z' });
  expect((await substitute.call('getSession')).standsInFor).toMatchObject([{ username: 'away' }]);
  await expectNoOverflow(page);
  await expectAccessible(page);

  await section.getByRole('button', { name: 'End it now' }).click();
  await expect(section.getByRole('note')).toHaveCount(0);
  expect((await substitute.call('getSession')).standsInFor).toEqual([]);
});

test('a daily digest is chosen, with its hour and zone', async ({ site }) => {
  const clerk = await site.person('clerk', { email: 'clerk@example.com' });
  const page = await site.open(clerk, '/profile');
  const section = page.getByRole('region', { name: 'E-mail' });

  await expect(section.getByRole('note')).toContainText('not set up to send mail');
  await section.getByRole('radio', { name: 'Once a day' }).check();
  await section.getByLabel('Send the digest at').selectOption('7');
  await section.getByLabel('Time zone').selectOption('America/New York');
  await section.getByRole('button', { name: 'Save e-mail preference' }).click();

  const chosen = { mode: 'digest', digestHour: 7, timeZone: 'America/New_York' };
  await expect.poll(() => clerk.call('getMailPreference')).toMatchObject(chosen);
});
