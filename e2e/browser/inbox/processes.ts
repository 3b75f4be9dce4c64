import type { Resource } from '@millrace/sdk';

interface Step {
  id: string;
  name: string;
  kind: 'userTask' | 'serviceTask';
  documentation?: string;
  extensions: string;
  /** An error that it may throw, and the step that then follows. */
  onError?: { code: string; name: string; next: Step };
}

interface Line {
  id: string;
  name: string;
  extensions: string;
  steps: Step[];
}

const shape = (id: string, x: number, y: number, width: number, height: number) =>
  `<bpmndi:BPMNShape id="${id}_di" bpmnElement="${id}"><dc:Bounds x="${x}" y="${y}" width="${width}" height="${height}" /></bpmndi:BPMNShape>`;

/** A process that is one line of steps, with its drawing. */
function line({ id, name, extensions, steps }: Line): Resource {
  const elements = [`<startEvent id="start" name="Received" />`, `<endEvent id="end" name="Settled" />`];
  const drawing = [shape('start', 64, 122, 36, 36), shape('end', 160 * (steps.length + 1), 122, 36, 36)];
  const connect = (from: string, to: string, ...points: [number, number][]) => {
    const waypoints = points.map(([x, y]) => `<di:waypoint x="${x}" y="${y}" />`).join('');
    elements.push(`<sequenceFlow id="${from}-${to}" sourceRef="${from}" targetRef="${to}" />`);
    drawing.push(`<bpmndi:BPMNEdge id="${from}-${to}_di" bpmnElement="${from}-${to}">${waypoints}</bpmndi:BPMNEdge>`);
  };
  const place = (step: Step, x: number, y: number) => {
    elements.push(`<${step.kind} id="${step.id}" name="${step.name}">
      ${step.documentation ? `<documentation>${step.documentation}</documentation>` : ''}
      <extensionElements>${step.extensions}</extensionElements></${step.kind}>`);
    drawing.push(shape(step.id, x, y, 100, 80));
  };

  connect('start', steps[0]?.id ?? 'end', [100, 140], [160, 140]);
  for (const [index, step] of steps.entries()) {
    const x = 160 * (index + 1);
    place(step, x, 100);
    connect(step.id, steps[index + 1]?.id ?? 'end', [x + 100, 140], [x + 160, 140]);
    if (!step.onError) continue;
    const { code, next } = step.onError;
    elements.push(`<boundaryEvent id="${code}-caught" name="${step.onError.name}" attachedToRef="${step.id}">
      <errorEventDefinition errorRef="${code}" /></boundaryEvent>`);
    drawing.push(shape(`${code}-caught`, x + 62, 162, 36, 36));
    place(next, x + 160, 230);
    connect(`${code}-caught`, next.id, [x + 80, 198], [x + 80, 270], [x + 160, 270]);
  }

  const errors = steps.map(({ onError }) =>
    onError ? `<error id="${onError.code}" errorCode="${onError.code}" />` : '',
  );
  const content = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
    xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI" xmlns:dc="http://www.omg.org/spec/DD/20100524/DC"
    xmlns:di="http://www.omg.org/spec/DD/20100524/DI" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0"
    xmlns:millrace="urn:millrace:bpmn:1" id="definitions" targetNamespace="urn:millrace:tests">
    ${errors.join('')}
    <process id="${id}" name="${name}" isExecutable="true">
      <extensionElements>${extensions}</extensionElements>${elements.join('\n')}
    </process>
    <bpmndi:BPMNDiagram id="diagram">
      <bpmndi:BPMNPlane id="plane" bpmnElement="${id}">${drawing.join('\n')}</bpmndi:BPMNPlane>
    </bpmndi:BPMNDiagram></definitions>`;
  return { name: `${id}.bpmn`, content };
}

const FOR_FINANCE = '<zeebe:userTask /><zeebe:assignmentDefinition candidateGroups="finance" />';

const INVOICE_CASE = `<millrace:case title="=supplier + &quot; &quot; + number" />
  <millrace:column name="Amount" value="=amount" /><millrace:column name="Cost centre" value="=costCentre" />`;

const approval = (id: string, name: string, attributes = ''): Step => ({
  id,
  name,
  kind: 'userTask',
  documentation: 'Compare the invoice with its order before you decide.',
  extensions: `${FOR_FINANCE}<zeebe:formDefinition formId="decision" />
    <zeebe:priorityDefinition priority="=priority" /><millrace:approval evidence="amount, iban" ${attributes} />`,
});

const decisionForm = {
  id: 'decision',
  type: 'default',
  schemaVersion: 18,
  components: [
    {
      id: 'decision-field',
      type: 'radio',
      key: 'decision',
      label: 'Decision',
      validate: { required: true },
      values: [
        { label: 'Approve', value: 'approve' },
        { label: 'Reject', value: 'reject' },
      ],
    },
    { id: 'remark-field', type: 'textarea', key: 'remark', label: 'Remark' },
  ],
};

const receiptForm = {
  id: 'receipt',
  type: 'default',
  schemaVersion: 18,
  components: [
    { id: 'place-field', type: 'textfield', key: 'place', label: 'Stored at', validate: { required: true } },
    { id: 'scan-field', type: 'filepicker', key: 'scan', label: 'Delivery note' },
  ],
};

export const RESOURCES: Resource[] = [
  ...[decisionForm, receiptForm].map((form) => ({ name: `${form.id}.form`, content: JSON.stringify(form) })),
  line({
    id: 'invoice',
    name: 'Invoice',
    extensions: INVOICE_CASE,
    steps: [approval('approve', 'Approve the invoice')],
  }),
  line({
    id: 'large-invoice',
    name: 'Large invoice',
    extensions: INVOICE_CASE,
    steps: [
      approval('approve', 'Approve the invoice'),
      approval('countersign', 'Countersign', 'distinctFrom="approve"'),
    ],
  }),
  line({
    id: 'paid-invoice',
    name: 'Invoice to pay',
    extensions: INVOICE_CASE,
    steps: [
      approval('approve', 'Approve the invoice'),
      { id: 'pay', name: 'Pay', kind: 'serviceTask', extensions: '<zeebe:taskDefinition type="pay-invoice" />' },
    ],
  }),
  line({
    id: 'delivery',
    name: 'Delivery',
    extensions: INVOICE_CASE,
    steps: [
      {
        id: 'receive',
        name: 'Receive the goods',
        kind: 'userTask',
        extensions: `${FOR_FINANCE}<zeebe:formDefinition formId="receipt" />`,
      },
      { id: 'book', name: 'Book the delivery', kind: 'userTask', extensions: FOR_FINANCE },
    ],
  }),
  line({
    id: 'refund',
    name: 'Refund',
    extensions: `${INVOICE_CASE}<millrace:owner group="finance" />`,
    steps: [
      {
        id: 'refund-payment',
        name: 'Refund payment',
        kind: 'serviceTask',
        extensions: `<zeebe:taskDefinition type="refund-payment" /><millrace:effect role="pivot" />
          <millrace:retry maxAttempts="3" initialInterval="10ms" />`,
        onError: {
          code: 'AccountClosed',
          name: 'Account closed',
          next: { id: 'send-voucher', name: 'Send a voucher', kind: 'userTask', extensions: FOR_FINANCE },
        },
      },
    ],
  }),
];
