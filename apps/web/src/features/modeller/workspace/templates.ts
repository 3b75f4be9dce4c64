import { EXTENSIONS, type FileKind, type NamedContent } from './files.ts';
import { t } from './messages.ts';
import { outlineOf } from './outline.ts';

const escaped = (text: string): string =>
  text.replaceAll(/\p{Cc}/gu, ' ').replaceAll(/["&<>]/g, (mark) => `&#${mark.codePointAt(0)};`);

const diagram = (id: string, name: string): string => `<?xml version="1.0" encoding="UTF-8"?>
<bpmn:definitions xmlns:bpmn="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI" xmlns:dc="http://www.omg.org/spec/DD/20100524/DC" id="${id}-definitions" targetNamespace="urn:millrace:models">
  <bpmn:process id="${id}" name="${escaped(name)}" isExecutable="true">
    <bpmn:startEvent id="StartEvent_1" />
  </bpmn:process>
  <bpmndi:BPMNDiagram id="BPMNDiagram_1">
    <bpmndi:BPMNPlane id="BPMNPlane_1" bpmnElement="${id}">
      <bpmndi:BPMNShape id="StartEvent_1_di" bpmnElement="StartEvent_1">
        <dc:Bounds x="182" y="182" width="36" height="36" />
      </bpmndi:BPMNShape>
    </bpmndi:BPMNPlane>
  </bpmndi:BPMNDiagram>
</bpmn:definitions>
`;

const decision = (id: string, name: string): string => `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" xmlns:dmndi="https://www.omg.org/spec/DMN/20191111/DMNDI/" xmlns:dc="http://www.omg.org/spec/DMN/20180521/DC/" id="${id}-definitions" name="${escaped(name)}" namespace="urn:millrace:models:${id}">
  <decision id="${id}" name="${escaped(name)}">
    <decisionTable id="DecisionTable_1" hitPolicy="FIRST">
      <input id="Input_1">
        <inputExpression id="InputExpression_1" typeRef="string">
          <text>input</text>
        </inputExpression>
      </input>
      <output id="Output_1" name="result" typeRef="string" />
    </decisionTable>
  </decision>
  <dmndi:DMNDI>
    <dmndi:DMNDiagram id="DMNDiagram_1">
      <dmndi:DMNShape id="DMNShape_1" dmnElementRef="${id}">
        <dc:Bounds height="80" width="180" x="160" y="100" />
      </dmndi:DMNShape>
    </dmndi:DMNDiagram>
  </dmndi:DMNDI>
</definitions>
`;

const form = (id: string): string =>
  `${JSON.stringify({ id, type: 'default', schemaVersion: 18, components: [] }, null, 2)}\n`;

function scenario(name: string, files: readonly NamedContent[]): string {
  const deployable = files.filter((file) => outlineOf(file).definitions.length > 0);
  const process = deployable.flatMap((file) => outlineOf(file).definitions).find(({ kind }) => kind === 'process');
  return `name: ${JSON.stringify(name)}
deploy: [${deployable.map((file) => JSON.stringify(file.name)).join(', ')}]
steps:
  - start: { process: ${JSON.stringify(process?.id ?? 'process')} }
  - expect: { status: running }
`;
}

/** "Prüfung 2" gives `prufung-2`. An XML id cannot begin with a digit. */
function idFrom(title: string, kind: FileKind): string {
  const words =
    title
      .normalize('NFKD')
      .replaceAll(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  const id = words.join('-').slice(0, 60);
  const fallback = { bpmn: 'process', dmn: 'decision', form: 'form', scenario: 'scenario' }[kind];
  return /^[a-z]/.test(id) ? id : [fallback, id].filter(Boolean).join('-');
}

export interface NewFile extends NamedContent {
  /** Of the process, decision or form in it. */
  definitionId: string;
}

/** An empty file. Its id is one that neither `files` nor `takenIds` has. */
export function newFile(
  kind: FileKind,
  title: string,
  files: readonly NamedContent[] = [],
  takenIds: readonly string[] = [],
): NewFile {
  const name = title.trim() || t('untitled');
  const ofKind = files.filter((file) => file.name.endsWith(EXTENSIONS[kind]));
  const taken = new Set([...takenIds, ...ofKind.flatMap((file) => outlineOf(file).definitions.map(({ id }) => id))]);
  const wanted = idFrom(name, kind);
  let id = wanted;
  for (let number = 2; taken.has(id); number++) id = `${wanted}-${number}`;
  const write = { bpmn: diagram, dmn: decision, form, scenario: () => scenario(name, files) }[kind];
  return { name: id + EXTENSIONS[kind], content: write(id, name), definitionId: id };
}
