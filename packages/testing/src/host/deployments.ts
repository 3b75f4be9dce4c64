import type { Process } from '@millrace/bpmn';
import type { Decision } from '@millrace/dmn';
import { hasErrors, readResources } from '@millrace/engine';
import type { DefinitionRef, FormRef, Lookup, Resource, ResourceReading } from '@millrace/engine';
import type { Problem } from '@millrace/xml';

export interface DeploymentProblem extends Problem {
  /** The name of the file that it is in. */
  resource?: string;
}

/** If any problem is an error, nothing was deployed. */
export interface Deployment {
  processes: { id: string; version: number }[];
  problems: DeploymentProblem[];
}

/** Why a deployment was refused, an error to a line; nothing if it was accepted. */
export function describeErrors({ problems }: Deployment): string | undefined {
  const lines = problems
    .filter(({ severity }) => severity === 'error')
    .map(({ resource = '', line, message }) => `  ${resource}${line === undefined ? '' : `:${line}`}: ${message}`);
  return lines.length === 0 ? undefined : ['The deployment was refused.', ...lines].join('\n');
}

interface Definition {
  id: string;
  versionTag?: string;
}

export interface Version<Kind extends Definition> {
  definition: Kind;
  version: number;
  /** The files that give it its meaning. */
  sources: Uint8Array[];
  /** The deployments that it was part of, oldest first. */
  deploymentKeys: string[];
}

const bytesOf = ({ content }: Resource): Uint8Array =>
  typeof content === 'string' ? new TextEncoder().encode(content) : content;

const sameBytes = (one: Uint8Array, other: Uint8Array): boolean =>
  one.length === other.length && one.every((byte, at) => byte === other[at]);

const sameFiles = (some: Uint8Array[], others: Uint8Array[]): boolean =>
  some.length === others.length && some.every((file) => others.some((other) => sameBytes(file, other)));

class Versions<Kind extends Definition> {
  private readonly byId = new Map<string, Version<Kind>[]>();

  add(definition: Kind, sources: Uint8Array[], deploymentKey: string): Version<Kind> {
    const versions = this.all(definition.id);
    this.byId.set(definition.id, versions);
    let latest = versions.at(-1);
    if (!latest || !sameFiles(latest.sources, sources)) {
      latest = { definition, version: versions.length + 1, sources, deploymentKeys: [] };
      versions.push(latest);
    }
    latest.deploymentKeys.push(deploymentKey);
    return latest;
  }

  all(id: string): Version<Kind>[] {
    return this.byId.get(id) ?? [];
  }

  find({ id, binding, deploymentKey }: Lookup): Version<Kind> | undefined {
    return this.all(id).findLast(({ definition, deploymentKeys }) => {
      if (binding.kind === 'versionTag') return definition.versionTag === binding.tag;
      return binding.kind === 'latest' || deploymentKeys.includes(deploymentKey);
    });
  }
}

/** New instances of a version look up their calls in the last deployment that it was part of. */
const refOf = ({ definition: { id }, version, deploymentKeys }: Version<Process>): DefinitionRef => ({
  key: `${id}:${version}`,
  processId: id,
  version,
  deploymentKey: deploymentKeys.at(-1) ?? '',
});

/** Every version of every process, decision and form. */
export class Deployments {
  private readonly processes = new Versions<Process>();
  private readonly decisions = new Versions<Decision>();
  private readonly forms = new Versions<Definition>();
  private count = 0;

  /** `added` holds the processes that got a new version. */
  deploy(resources: Resource[], now: number): Deployment & { added: Process[] } {
    const readings = readResources(resources, now);
    const problems = readings.flatMap(({ name, problems }) => problems.map((one) => ({ ...one, resource: name })));
    if (hasErrors(problems)) return { processes: [], problems, added: [] };

    const key = String(++this.count);
    const files = resources.map(bytesOf);
    const sourcesOf = (reading: ResourceReading): Uint8Array[] =>
      files.filter((_, at) => {
        const other = readings[at];
        return other === reading || (reading.imports && other?.processes.length === 0 && other.forms.length === 0);
      });
    const versions = readings.flatMap((reading) => {
      for (const decision of reading.decisions) this.decisions.add(decision, sourcesOf(reading), key);
      for (const form of reading.forms) this.forms.add(form, sourcesOf(reading), key);
      return reading.processes.map((process) => this.processes.add(process, sourcesOf(reading), key));
    });
    return {
      processes: versions.map(({ definition, version }) => ({ id: definition.id, version })),
      problems,
      added: versions.filter(({ deploymentKeys }) => deploymentKeys.length === 1).map(({ definition }) => definition),
    };
  }

  /** Without `version`, the latest. */
  definition(processId: string, version?: number): DefinitionRef | undefined {
    const versions = this.processes.all(processId);
    const found = version === undefined ? versions.at(-1) : versions[version - 1];
    return found && refOf(found);
  }

  processOf({ processId, version }: DefinitionRef): Process {
    const found = this.processes.all(processId)[version - 1];
    if (!found) throw new Error(`Invariant broken: version ${version} of "${processId}" is not deployed`);
    return found.definition;
  }

  findProcess(lookup: Lookup): DefinitionRef | undefined {
    const found = this.processes.find(lookup);
    if (!found) return undefined;
    // A chain of calls that are bound to a deployment stays in that deployment.
    return { ...refOf(found), ...(lookup.binding.kind === 'deployment' && { deploymentKey: lookup.deploymentKey }) };
  }

  findForm(lookup: Lookup): FormRef | undefined {
    const found = this.forms.find(lookup);
    return found && { key: `${lookup.id}:${found.version}`, id: lookup.id };
  }

  findDecision(lookup: Lookup): { decision: Decision; version: number } | undefined {
    const found = this.decisions.find(lookup);
    return found && { decision: found.definition, version: found.version };
  }
}
