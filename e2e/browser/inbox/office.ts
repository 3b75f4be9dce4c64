import type { Variables } from '@millrace/api';
import type { BrowserContextOptions, Page } from '@playwright/test';
import type { Person } from '../../support/people.ts';
import { expect, test as base, type Site } from '../support/index.ts';
import { RESOURCES } from './processes.ts';

/** The parts of the inbox, as a person finds them. */
export function inboxOn(page: Page) {
  const item = page.getByRole('article');
  const rows = page.getByRole('list', { name: 'Items' }).getByRole('listitem');
  return {
    page,
    item,
    rows,
    title: item.getByRole('heading', { level: 2 }),
    dialog: page.getByRole('dialog'),
    row: (text: string) => rows.filter({ hasText: text }),
    view: (name: string) => page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name }),
    button: (name: string) => page.getByRole('button', { name, exact: true }),
    field: (name: string) => item.getByRole('textbox', { name }),
    section: (name: string) => item.getByRole('region', { name }),
    choose: async (menu: string, name: string) => {
      await page.getByRole('button', { name: menu, exact: true }).click();
      await page.getByRole('menuitem', { name }).click();
    },
  };
}

export type Inbox = ReturnType<typeof inboxOn>;

const INVOICE = { supplier: 'Paper mill', amount: 400, costCentre: 'Print shop', iban: 'DE02 1203 0000', priority: 50 };

/** A namespace with the processes of these tests, and two approvers in the group that they all go to. */
export class Office {
  readonly site: Site;
  readonly first: Person;
  readonly second: Person;

  constructor(site: Site, first: Person, second: Person) {
    this.site = site;
    this.first = first;
    this.second = second;
  }

  /** Its title is "Paper mill NUMBER", and its id is NUMBER. */
  async begin(number: string, input: Variables = {}, workflowType = 'invoice') {
    await this.site.client.start({ workflowType, workflowId: number, input: { ...INVOICE, number, ...input } });
  }

  /** The key of the case's open task. */
  async taskOf(workflowId: string) {
    const read = async () => (await this.site.client.searchTasks({ workflowId })).items;
    await expect.poll(read).toHaveLength(1);
    return (await read())[0]?.key ?? '';
  }

  /** Starts a refund and fails all its attempts, with their outcome in doubt. Gives the key of its incident. */
  async parkRefund(workflowId: string, message = 'The bank did not answer in time') {
    const { client } = this.site;
    await this.begin(workflowId, {}, 'refund');
    for (let attempt = 1; attempt <= 3; attempt++) {
      const { key, leaseToken } = await this.takeJob('refund-payment');
      await client.failJob(key, { leaseToken, message });
    }
    const read = async () => (await client.searchIncidents({ workflowId })).items;
    await expect.poll(read).toHaveLength(1);
    return (await read())[0]?.key ?? '';
  }

  async takeJob(type: string) {
    const [job] = (await this.site.client.activateJobs({ types: [type], worker: 'bank', wait: '20s' })).jobs;
    if (!job) throw new Error(`No job of type ${type} came.`);
    return job;
  }

  async change(workflowId: string, variables: Variables) {
    await this.site.client.modify(workflowId, { variables, reason: 'The supplier sent a correction' });
  }

  async approve(person: Person, workflowId: string) {
    const body = { revision: 1, variables: { decision: 'approve' } };
    await person.call('completeTask', { id: await this.taskOf(workflowId), body });
  }

  async resultOf(workflowId: string) {
    const { status, variables } = await this.site.client.result(workflowId, { timeoutMs: 20_000 });
    expect(status).toBe('completed');
    return variables;
  }

  async open(person: Person, path = '/inbox', options?: BrowserContextOptions) {
    return inboxOn(await this.site.open(person, path, options));
  }

  async openTask(person: Person, workflowId: string, options?: BrowserContextOptions) {
    return this.open(person, `/inbox/${await this.taskOf(workflowId)}`, options);
  }

  /** A page that hears of no change, as if each came a moment too late. */
  async openDeaf(person: Person, workflowId: string) {
    const page = await this.site.open(person, '/profile');
    await page.route('**/inbox:events', () => undefined);
    await page.goto(this.site.url(`/inbox/${await this.taskOf(workflowId)}`));
    const inbox = inboxOn(page);
    await expect(inbox.field('Remark')).toBeVisible();
    return inbox;
  }
}

export const test = base.extend<{ office: Office }>({
  office: async ({ site }, use) => {
    await site.client.deploy(RESOURCES);
    const first = await site.person('approver-1', { name: 'First approver', groups: ['finance'] });
    const second = await site.person('approver-2', { name: 'Second approver', groups: ['finance'] });
    await use(new Office(site, first, second));
  },
});
