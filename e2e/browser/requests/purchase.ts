import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import type { Person } from '../../support/people.ts';
import { expect, type Site } from '../support/index.ts';

export const PASSWORD = 'a long enough password';

const PROCESS = readFileSync(new URL('purchase.bpmn', import.meta.url), 'utf8');

const FORM = {
  id: 'purchase',
  type: 'default',
  schemaVersion: 18,
  components: [
    { id: 'item', type: 'textfield', key: 'item', label: 'Item', validate: { required: true } },
    { id: 'price', type: 'number', key: 'price', label: 'Price', validate: { required: true } },
    { id: 'quote', type: 'filepicker', key: 'quote', label: 'Quote' },
  ],
};

export const deployPurchase = (site: Site, edit = (xml: string) => xml) =>
  site.client.deploy([
    { name: 'purchase.bpmn', content: edit(PROCESS) },
    { name: 'purchase.form', content: JSON.stringify(FORM) },
  ]);

export const addRequester = (site: Site, password?: string) =>
  site.person('requester', { name: 'Requester', roles: ['requester'], groups: ['staff'], password });

export const addManager = (site: Site) => site.person('manager', { name: 'Manager', groups: ['managers'] });

export async function request(requester: Person, item: string): Promise<string> {
  const body = { workflowType: 'purchase', variables: { item, price: 1249.5 } };
  return (await requester.call('makeRequest', { body })).key;
}

export const requestsOf = async (requester: Person) => (await requester.call('searchRequests')).items;

export async function openTask(manager: Person): Promise<string> {
  const keys = async () =>
    (await manager.call('searchInbox', { body: { view: 'groups' } })).items.map(({ key }) => key);
  await expect.poll(keys).toHaveLength(1);
  return (await keys())[0]!;
}

export async function approve(manager: Person): Promise<void> {
  await manager.call('completeTask', { id: await openTask(manager), body: {} });
}

export async function takeOrderJob(site: Site) {
  const { jobs } = await site.client.activateJobs({ types: ['place-order'], worker: 'spec', wait: '30s' });
  return jobs[0]!;
}

export const statusOf = (page: Page) => page.getByRole('status', { name: 'Status' });
