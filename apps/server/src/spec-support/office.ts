import { definitions, element, processOf, tag, type Options } from '@millrace/engine/diagrams';
import { expect, onTestFinished, vi } from 'vitest';
import type { Caller } from '../../../../e2e/support/people.ts';
import { must } from '../support/collections.ts';
import { PATIENTLY, type Tenant } from './nodes.ts';

type Attributes = Record<string, string | undefined>;

export interface Work extends Options {
  groups?: string;
  assignee?: string;
  form?: string;
  approval?: Attributes;
}

export const formNamed = (formId: string): string => tag('zeebe:formDefinition', { formId });

export function userTask(
  id: string,
  { groups, assignee, form, approval, extensions = '', ...options }: Work = {},
): string {
  const parts = [
    (groups ?? assignee) ? tag('zeebe:assignmentDefinition', { candidateGroups: groups, assignee }) : '',
    form ? formNamed(form) : '',
    approval ? tag('millrace:approval', approval) : '',
  ];
  return element('userTask', id, { ...options, extensions: parts.join('') + extensions });
}

export const formOf = (id: string, ...components: object[]) => ({
  name: `${id}.form`,
  content: JSON.stringify({ id, type: 'default', schemaVersion: 18, components }),
});

export const REQUIRED = { validate: { required: true } };

/** Shows `amount`, and asks for `approved` and perhaps a `remark`. */
export const DECISION_FORM = formOf(
  'decision',
  { id: 'amount', type: 'number', key: 'amount', label: 'Amount', readonly: true },
  {
    id: 'approved',
    type: 'radio',
    key: 'approved',
    label: 'Decision',
    values: [
      { label: 'Approve', value: 'yes' },
      { label: 'Reject', value: 'no' },
    ],
    ...REQUIRED,
  },
  { id: 'remark', type: 'textarea', key: 'remark', label: 'Remark' },
);

export const LABEL =
  tag('millrace:case', { title: '=title' }) + tag('millrace:column', { name: 'Amount', value: '=amount' });

/** Deploys the process `main` with the decision form, and any other files. */
export const deployOffice = (
  tenant: Tenant,
  content: string,
  extensions = '',
  ...files: { name: string; content: string }[]
) =>
  tenant.sdk.deploy([
    {
      name: 'main.bpmn',
      content: definitions(processOf('main', content, { extensions, attributes: { name: 'Invoice' } })),
    },
    DECISION_FORM,
    ...files,
  ]);

/** The key of an open task, once it is there. */
export const taskKey = (tenant: Tenant, workflowId: string | undefined, elementId?: string): Promise<string> =>
  vi.waitFor(async () => {
    const { body } = await tenant.post('/tasks:search', { workflowId, elementId });
    return must(body.items[0], 'task').key;
  }, PATIENTLY);

export const inboxOf = async (person: Caller, view: string, more = {}) =>
  (await person.call('searchInbox', { body: { view, ...more } })).items;

export const keysIn = async (person: Caller, view: string, more = {}) =>
  (await inboxOf(person, view, more)).map(({ key }) => key);

/** Listens to a person's live events until the spec ends. */
export async function listen(person: Caller, query = {}) {
  const hangUp = new AbortController();
  onTestFinished(() => hangUp.abort());
  const response = await person.fetch('watchInbox', { query, signal: hangUp.signal });
  const stream = {
    text: '',
    hasEnded: false,
    hears: (words: string) => vi.waitFor(() => expect(stream.text).toContain(words), PATIENTLY),
  };
  const collect = new WritableStream<string>({ write: (text) => void (stream.text += text) });
  const end = (): void => void (stream.hasEnded = true);
  must(response.body ?? undefined, 'stream')
    .pipeThrough(new TextDecoderStream())
    .pipeTo(collect)
    .then(end, end);
  await stream.hears('"keys":[]');
  return stream;
}
