import { is, listOf, partOf } from '../model/elements.ts';
import type { ModdleElement } from '../model/types.ts';

/** A process cut down to what bpmn-auto-layout can take, and the elements that its ids stand for. */
export interface Skeleton {
  xml: string;
  elements: Map<string, ModdleElement>;
}

const tagOf = (node: ModdleElement): string => {
  if (is(node, 'bpmn:SubProcess')) return 'subProcess';
  if (is(node, 'bpmn:BoundaryEvent')) return 'boundaryEvent';
  if (is(node, 'bpmn:Event')) return 'intermediateThrowEvent';
  return is(node, 'bpmn:Gateway') ? 'exclusiveGateway' : 'task';
};

interface Link {
  element: ModdleElement;
  from?: ModdleElement;
  to?: ModdleElement;
}

/** A compensation's association is passed off as a flow, which puts the handler below the step that it undoes. */
function linkOf(element: ModdleElement): Link | undefined {
  const [from, to] = [partOf(element, 'sourceRef'), partOf(element, 'targetRef')];
  if (is(element, 'bpmn:SequenceFlow')) return { element, from, to };
  if (is(from, 'bpmn:BoundaryEvent') && is(to, 'bpmn:Activity')) return { element, from, to };
  return is(to, 'bpmn:BoundaryEvent') && is(from, 'bpmn:Activity') ? { element, from: to, to: from } : undefined;
}

export function skeletonOf(process: ModdleElement, associations: ModdleElement[]): Skeleton {
  const ids = new Map<ModdleElement | undefined, string>();
  const idOf = (element: ModdleElement | undefined): string => {
    if (!ids.has(element)) ids.set(element, `e${ids.size}`);
    return ids.get(element) ?? '';
  };
  const expanded: string[] = [];

  const contentOf = (scope: ModdleElement): string => {
    const all = listOf(scope, 'flowElements');
    const isAttached = (node: ModdleElement): boolean => {
      const host = partOf(node, 'attachedToRef');
      return is(host, 'bpmn:Activity') && host?.$parent === scope;
    };
    const nodes = all.filter(
      (each) => is(each, 'bpmn:FlowNode') && (!is(each, 'bpmn:BoundaryEvent') || isAttached(each)),
    );
    const ends = new Map<ModdleElement | undefined, string>(nodes.map((node) => [node, '']));
    const flows = [...all.filter((each) => is(each, 'bpmn:SequenceFlow')), ...associations]
      .flatMap((each) => linkOf(each) ?? [])
      .filter(({ from, to }) => ends.has(from) && ends.has(to) && !is(to, 'bpmn:BoundaryEvent'))
      .map(({ element, from, to }) => {
        ends.set(from, `${ends.get(from)}<outgoing>${idOf(element)}</outgoing>`);
        ends.set(to, `${ends.get(to)}<incoming>${idOf(element)}</incoming>`);
        return `<sequenceFlow id="${idOf(element)}" sourceRef="${idOf(from)}" targetRef="${idOf(to)}"/>`;
      });
    // What stands first is drawn on top: the main path, then event sub-processes.
    const rank = (node: ModdleElement): number => (is(node, 'bpmn:StartEvent') ? 0 : node.triggeredByEvent ? 2 : 1);
    const shapes = nodes
      .toSorted((one, other) => rank(one) - rank(other))
      .map((node) => {
        const tag = tagOf(node);
        const host = tag === 'boundaryEvent' ? ` attachedToRef="${idOf(partOf(node, 'attachedToRef'))}"` : '';
        if (tag === 'subProcess')
          expanded.push(`<di:BPMNShape id="s${idOf(node)}" bpmnElement="${idOf(node)}" isExpanded="true"/>`);
        return `<${tag} id="${idOf(node)}"${host}>${ends.get(node)}${contentOf(node)}</${tag}>`;
      });
    return shapes.join('') + flows.join('');
  };

  const content = contentOf(process);
  return {
    xml:
      '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:di="http://www.omg.org/spec/BPMN/20100524/DI">' +
      `<process id="process">${content}</process>` +
      `<di:BPMNDiagram><di:BPMNPlane>${expanded.join('')}</di:BPMNPlane></di:BPMNDiagram></definitions>`,
    elements: new Map([...ids].flatMap(([element, id]) => (element ? [[id, element] as const] : []))),
  };
}
