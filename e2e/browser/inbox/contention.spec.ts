import { expect } from '../support/index.ts';
import { test, type Inbox, type Office } from './office.ts';

const NAMES = ['First approver', 'Second approver'];

async function bothOpen(office: Office): Promise<[Inbox, Inbox]> {
  await office.begin('R-1');
  return [await office.openDeaf(office.first, 'R-1'), await office.openDeaf(office.second, 'R-1')];
}

/** Presses a button on each page at once, and gives the pages as winner and loser. */
async function race(inboxes: [Inbox, Inbox], buttons: [string, string], call: string) {
  const statuses = await Promise.all(
    inboxes.map(async (inbox, index) => {
      const answer = inbox.page.waitForResponse((response) => response.url().endsWith(call));
      await inbox.button(buttons[index] ?? '').click();
      return (await answer).status();
    }),
  );
  expect(statuses.toSorted((a, b) => a - b)).toEqual([200, 409]);
  const won = statuses[0] === 200 ? 0 : 1;
  return { won, winner: inboxes[won], loser: inboxes[won === 0 ? 1 : 0] };
}

test('of two who claim at once, one gets the task and the other is told who', async ({ office }) => {
  const { won, winner, loser } = await race(await bothOpen(office), ['Claim', 'Claim'], '/claim');

  await expect(loser.item.getByRole('alert')).toContainText(`${NAMES[won]} has claimed this task`);
  await expect(loser.button('Approve')).toHaveCount(0);
  await expect(winner.button('Release')).toBeVisible();
  await expect(winner.view('Mine')).toHaveText('Mine 1');
});

test('of two who decide at once, one counts and the other is told what was decided', async ({ office }) => {
  const { won, winner, loser } = await race(await bothOpen(office), ['Approve', 'Reject'], '/complete');

  const answer = won === 0 ? 'Approve' : 'Reject';
  await expect(loser.item.getByRole('alert')).toHaveText(`${NAMES[won]} completed this task, and chose “${answer}”.`);
  await expect(winner.page.getByText(`${answer}: Paper mill R-1`)).toBeVisible();
  expect(await office.resultOf('R-1')).toMatchObject({ decision: answer.toLowerCase() });
});

test('an open task follows what others do, and keeps what was typed', async ({ office }) => {
  await office.begin('R-1');
  const id = await office.taskOf('R-1');
  const inbox = await office.openTask(office.first, 'R-1');
  await inbox.field('Remark').fill('Matches the order');
  await expect(inbox.item.getByText('Draft saved')).toBeVisible();

  await office.second.call('claimTask', { id });
  await expect(inbox.item.getByRole('alert')).toContainText('Second approver has claimed this task');
  await office.second.call('releaseTask', { id });
  await expect(inbox.field('Remark')).toBeEditable();
  await expect(inbox.field('Remark')).toHaveValue('Matches the order');

  await office.site.client.terminate('R-1', { reason: 'A duplicate' });
  await expect(inbox.item.getByRole('alert')).toContainText('no longer needed');
});
