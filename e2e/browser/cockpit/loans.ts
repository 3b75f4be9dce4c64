import { definitions, element, end, job, processOf, sequence, start, tag } from '@millrace/engine/diagrams';

const named = (name: string, more = {}) => ({ attributes: { name, ...more } });

function review(id: string, name: string): string {
  const extensions =
    tag('zeebe:assignmentDefinition', { assignee: 'approver-1' }) + tag('millrace:approval', { evidence: 'amount' });
  return element('userTask', id, { ...named(name), extensions });
}

/** The steps in a row, with their drawing. */
function loan(...steps: string[]) {
  const all = [start('applied', '', named('Applied')), ...steps, end('paid', '', named('Paid out'))];
  const boxes = all.map((xml, at) => {
    const [width, height] = at === 0 || at === all.length - 1 ? [36, 36] : [100, 80];
    return { id: / id="([^"]+)"/.exec(xml)?.[1], x: 150 * at - width / 2, y: -height / 2, width, height };
  });
  const drawn = boxes.flatMap(({ id, ...box }, at) => {
    const next = boxes[at + 1];
    const points = [box.x + box.width, next?.x].map((x) => tag('di:waypoint', { x, y: 0 }));
    return [
      tag('bpmndi:BPMNShape', { id: `${id}-shape`, bpmnElement: id }, tag('dc:Bounds', box)),
      next ? tag('bpmndi:BPMNEdge', { id: `${id}-edge`, bpmnElement: `${id}-${next.id}` }, ...points) : '',
    ];
  });
  const namespaces = {
    'xmlns:bpmndi': 'http://www.omg.org/spec/BPMN/20100524/DI',
    'xmlns:dc': 'http://www.omg.org/spec/DD/20100524/DC',
    'xmlns:di': 'http://www.omg.org/spec/DD/20100524/DI',
  };
  const plane = tag('bpmndi:BPMNPlane', { id: 'plane', bpmnElement: 'loan' }, ...drawn);
  const drawing = tag('bpmndi:BPMNDiagram', { id: 'drawing', ...namespaces }, plane);
  return { name: 'loan.bpmn', content: definitions(processOf('loan', sequence(...all), named('Loan')), drawing) };
}

const DOCUMENTS = element('receiveTask', 'documents', named('Wait for documents', { messageRef: 'message.documents' }));
const PAY = job('pay', named('Pay out'));

export const FIRST_LOAN = loan(
  DOCUMENTS,
  review('review', 'Review the application'),
  job('phone', named('Phone the applicant')),
  PAY,
);

/** The review has another id and name, nobody is phoned any more, and there is a check for fraud. */
export const SECOND_LOAN = loan(
  DOCUMENTS,
  review('assess', 'Assess the risk'),
  element('userTask', 'fraud', named('Check for fraud')),
  PAY,
);
