const PER_ROW = 25;
const CELL = { width: 170, height: 130 };
const SIZES = { startEvent: [36, 36], endEvent: [36, 36], exclusiveGateway: [50, 50] };

/** Each tenth step has no job type, so that there are problems to mark. */
const STEPS = [
  [
    'serviceTask',
    (n) =>
      `<zeebe:taskDefinition type="job-${n}" /><zeebe:ioMapping><zeebe:input source="=order.total * ${n}" target="amount" /></zeebe:ioMapping>`,
  ],
  ['userTask', () => '<zeebe:assignmentDefinition candidateGroups="finance" />'],
  ['scriptTask', (n) => `<zeebe:script expression="=if total > ${n} then total else 0" resultVariable="sum${n}" />`],
  ['exclusiveGateway', () => ''],
  ['serviceTask', (n) => (n % 10 === 4 ? '' : `<zeebe:taskDefinition type="job-${n}" />`)],
];

function nodeAt(index, size) {
  const [tag, extensionsOf] =
    index === 0 ? ['startEvent'] : index === size - 1 ? ['endEvent'] : STEPS[index % STEPS.length];
  const [width, height] = SIZES[tag] ?? [100, 80];
  const row = Math.floor(index / PER_ROW);
  const column = row % 2 === 0 ? index % PER_ROW : PER_ROW - 1 - (index % PER_ROW);
  const [x, y] = [200 + column * CELL.width, 200 + row * CELL.height];
  return {
    id: `step-${index}`,
    name: `Step number ${index} of the process`,
    tag,
    extensions: extensionsOf?.(index),
    x,
    y,
    width,
    height,
  };
}

function flowBetween(from, to) {
  const [dx, dy] = [Math.sign(to.x - from.x), Math.sign(to.y - from.y)];
  const edge = (node, sign) =>
    `<di:waypoint x="${node.x + (sign * dx * node.width) / 2}" y="${node.y + (sign * dy * node.height) / 2}" />`;
  const id = `to-${to.id}`;
  return {
    model: `<sequenceFlow id="${id}" sourceRef="${from.id}" targetRef="${to.id}" />`,
    layout: `<bpmndi:BPMNEdge id="${id}_di" bpmnElement="${id}">${edge(from, 1)}${edge(to, -1)}</bpmndi:BPMNEdge>`,
  };
}

function shapeOf({ id, name, tag, extensions, x, y, width, height }) {
  const bounds = `<dc:Bounds x="${x - width / 2}" y="${y - height / 2}" width="${width}" height="${height}" />`;
  return {
    model: `<${tag} id="${id}" name="${name}">${extensions ? `<extensionElements>${extensions}</extensionElements>` : ''}</${tag}>`,
    layout: `<bpmndi:BPMNShape id="${id}_di" bpmnElement="${id}">${bounds}</bpmndi:BPMNShape>`,
  };
}

/** That many tasks, gateways and events in a line that winds to and fro, and the flows between them. */
export function diagramOf(size) {
  const nodes = Array.from({ length: size }, (_, index) => nodeAt(index, size));
  const parts = [...nodes.map(shapeOf), ...nodes.slice(1).map((node, index) => flowBetween(nodes[index], node))];
  return `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI" xmlns:dc="http://www.omg.org/spec/DD/20100524/DC" xmlns:di="http://www.omg.org/spec/DD/20100524/DI" id="large-file" targetNamespace="urn:millrace:bench">
<process id="large" isExecutable="true">
${parts.map(({ model }) => model).join('\n')}
</process>
<bpmndi:BPMNDiagram id="diagram"><bpmndi:BPMNPlane id="plane" bpmnElement="large">
${parts.map(({ layout }) => layout).join('\n')}
</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>
</definitions>`;
}
