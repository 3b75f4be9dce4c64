import type { XmlElement } from '@millrace/xml';
import type { Process } from '../model/process.ts';
import { readArtifacts } from './artifacts.ts';
import { BpmnFile } from './bpmn-file.ts';
import { Draft } from './draft.ts';
import { readProcess } from './process.ts';
import { readAssociations } from './wiring/associations.ts';
import { attachBoundaryEvents } from './wiring/boundary-events.ts';
import { wireCompensation } from './wiring/compensation.ts';
import { checkDefaults, wireFlows } from './wiring/flows.ts';
import { wireLinks } from './wiring/links.ts';

/**
 * Builds the graphs, and reports only what stands in the way of that. It always goes on, with a stand-in for what it
 * could not read. Whether a graph makes sense is for the lint rules to say.
 */
export function build(root: XmlElement): { draft: Draft; processes: Process[] } {
  const file = new BpmnFile(root);
  const draft = new Draft(file);
  const unwired = file.executable.map((element) => readProcess(draft, element));
  const associations = readAssociations(file);
  const artifacts = readArtifacts(file, associations);

  const processes = unwired.map(({ flowElements, ...process }) => ({
    ...process,
    flows: wireFlows(draft, process.root, flowElements),
    artifacts: artifacts.get(draft.sourceOf(process.root).element) ?? [],
  }));
  checkDefaults(draft);
  attachBoundaryEvents(draft);
  wireLinks(draft);
  wireCompensation(draft, associations);
  return { draft, processes };
}
