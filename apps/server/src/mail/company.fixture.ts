import { randomUUID } from 'node:crypto';
import type { Variables } from '@millrace/api';
import { Millrace } from '@millrace/sdk';
import { People, type Person, type Traits } from '../../../../e2e/support/people.ts';
import type { ReceivedMail, TestSmtp } from '../../../../e2e/support/smtp.ts';
import { DEMO_FILES } from '../../../../processes/demo/index.ts';
import { ADMIN_KEY, send } from '../spec-support/nodes.ts';
import { must } from '../support/collections.ts';

export const PUBLIC_URL = 'https://millrace.example';

export const MANAGER: Traits = { roles: ['approver', 'requester'], groups: ['managers', 'staff'] };
const CLAIM = { amount: 400, category: 'travel', hasReceipt: true };

/** A namespace with the examples deployed, whose people have addresses that no other spec uses. */
export class Company {
  readonly name: string = randomUUID();
  readonly sdk: Millrace;
  readonly people: People;
  private taken = 0;

  private constructor(
    url: string,
    private readonly smtp: TestSmtp,
  ) {
    const place = { url, apiKey: ADMIN_KEY, namespace: this.name };
    this.sdk = new Millrace(place);
    this.people = new People(place);
  }

  static async open(node: { url: string }, smtp: TestSmtp): Promise<Company> {
    const company = new Company(node.url, smtp);
    await send(`${node.url}/v1/namespaces`, 'POST', { name: company.name, partitions: 8 });
    await company.sdk.deploy(DEMO_FILES);
    return company;
  }

  address(username: string): string {
    return `${username}@${this.name}.example`;
  }

  add(username: string, traits: Traits = MANAGER): Promise<Person> {
    return this.people.add(username, { email: this.address(username), ...traits });
  }

  mailsTo(username: string): ReceivedMail[] {
    return this.smtp.to(this.address(username));
  }

  /** Each mail since the last call, as `username: subject`, sorted. */
  take(): string[] {
    const isOurs = ({ recipients }: ReceivedMail): boolean => recipients.join().includes(this.name);
    const ours = this.smtp.mails.filter(isOurs).slice(this.taken);
    this.taken += ours.length;
    return ours.map(({ recipients, subject }) => `${recipients.join().split('@')[0]}: ${subject}`).sort();
  }

  /** Gives the key of the claim's review. */
  async claim(purpose: string, { by, ...more }: { by?: Person; [name: string]: unknown } = {}): Promise<string> {
    const variables = { ...CLAIM, purpose, ...more } as Variables;
    const { workflowId } = by
      ? await by.call('makeRequest', { body: { workflowType: 'expense-approval', variables } })
      : await this.sdk.start({ workflowType: 'expense-approval', input: { employee: 'e-17', ...variables } });
    return this.taskOf(workflowId);
  }

  async taskOf(workflowId: string): Promise<string> {
    return must((await this.sdk.searchTasks({ workflowId })).items[0], 'task').key;
  }
}
