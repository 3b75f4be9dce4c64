import type { Variables } from '@millrace/api';
import { expect, type BrowserContextOptions } from '@playwright/test';
import type { Person } from '../../support/people.ts';
import type { Site } from '../support/index.ts';

const referenceTo = (content: string, isEmbedded: boolean) =>
  isEmbedded
    ? 'formKey="camunda-forms:bpmn:inner"'
    : `formId="${JSON.parse(content).id ?? 'order'}" bindingType="deployment"`;

const embedded = (content: string) =>
  `<zeebe:userTaskForm id="inner">${content.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</zeebe:userTaskForm>`;

const processWith = (id: string, content: string | undefined, isEmbedded: boolean) => `
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0"
    id="definitions" targetNamespace="urn:millrace:tests">
  <process id="${id}" name="Order" isExecutable="true">
    <extensionElements>${content && isEmbedded ? embedded(content) : ''}</extensionElements>
    <startEvent id="start" />
    <userTask id="fill" name="Fill in"><extensionElements>
      <zeebe:assignmentDefinition candidateGroups="clerks" />
      ${content ? `<zeebe:formDefinition ${referenceTo(content, isEmbedded)} />` : ''}
    </extensionElements></userTask>
    <endEvent id="end" />
    <sequenceFlow id="in" sourceRef="start" targetRef="fill" />
    <sequenceFlow id="out" sourceRef="fill" targetRef="end" />
  </process>
</definitions>`;

/** A person who is given one task for each form. */
export class Desk {
  readonly site: Site;
  readonly clerk: Person;
  private count = 0;

  private constructor(site: Site, clerk: Person) {
    this.site = site;
    this.clerk = clerk;
  }

  static async at(site: Site) {
    return new Desk(site, await site.person('clerk', { groups: ['clerks'] }));
  }

  /** `content` is a form's JSON. Without it the task gets a generated form. */
  async give(content: string | undefined, input: Variables, isEmbedded = false) {
    const { client } = this.site;
    const workflowId = `order-${++this.count}`;
    await client.deploy([
      { name: 'order.bpmn', content: processWith(workflowId, content, isEmbedded) },
      ...(content && !isEmbedded ? [{ name: 'order.form', content }] : []),
    ]);
    await client.start({ workflowType: workflowId, workflowId, input });
    const tasks = async () => (await client.searchTasks({ workflowId })).items;
    await expect.poll(tasks).toHaveLength(1);
    const result = async () => (await client.result(workflowId, { timeoutMs: 20_000 })).variables;
    return { workflowId, key: (await tasks())[0]?.key ?? '', result };
  }

  async open(content: string | undefined, input: Variables, options?: BrowserContextOptions) {
    const task = await this.give(content, input);
    const page = await this.site.open(this.clerk, `/inbox/${task.key}`, options);
    const form = page.getByRole('form', { name: 'Fill in' });
    await expect(form).toBeVisible();
    return { ...task, page, form, complete: page.getByRole('button', { name: 'Complete', exact: true }) };
  }
}

export const formOf = (...components: object[]) => JSON.stringify({ id: 'order', type: 'default', components });
