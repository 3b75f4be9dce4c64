import type { Process } from '@millrace/bpmn';
import type { ResourceReading } from '@millrace/engine';
import { In, type EntityManager } from 'typeorm';
import { NamespaceEntity } from '../access/entities.ts';
import { encodeBytes } from '../storage/codec.ts';
import { checksumOf } from '../storage/hashes.ts';
import { compareKeys } from '../storage/keys.ts';
import { chunksOf, distinct, must } from '../support/collections.ts';
import {
  DefinitionEntity,
  DeploymentEntity,
  DeploymentMemberEntity,
  ResourceEntity,
  type DefinitionKind,
} from './entities.ts';
import { armStartTriggers } from './start-triggers.ts';

export interface CheckedFile extends ResourceReading {
  content: Uint8Array;
}

type Draft = Omit<DefinitionEntity, 'key' | 'version' | 'deploymentKey'>;

/** A statement takes at most 65,535 parameters. */
const ROWS_PER_STATEMENT = 1000;

const nameOf = ({ kind, id }: Draft): string => `${kind}/${id}`;
const isDmn = ({ processes, forms }: CheckedFile): boolean => processes.length === 0 && forms.length === 0;
const hasSameFiles = (one: Draft, other: Draft): boolean =>
  one.resourceKey === other.resourceKey && String(one.importKeys) === String(other.importKeys);

/** Stores one deployment, in the transaction of `manager`. */
export class DeploymentRecord {
  constructor(
    private readonly manager: EntityManager,
    private readonly namespaceId: number,
    private readonly by: string,
    private readonly now: number,
  ) {}

  /** The namespace must be locked, so that versions count up without gaps. A pinned process keeps its start events. */
  async store(
    files: CheckedFile[],
    isPinned: (processId: string) => boolean,
  ): Promise<{ key: string; definitions: DefinitionEntity[] }> {
    const { manager, namespaceId } = this;
    const drafts = await this.draftsOf(files);
    const latest = await this.latestVersionsOf(drafts);
    const unchanged = drafts.flatMap((draft) => {
      const version = latest.get(nameOf(draft));
      return version && hasSameFiles(version, draft) ? [version] : [];
    });
    const earlier = unchanged.length === drafts.length ? await this.sameDeployment(unchanged) : undefined;
    if (earlier !== undefined) return { key: earlier, definitions: unchanged };

    const deployment = { namespaceId, createdBy: this.by, createdAt: new Date(this.now) };
    const { key } = await manager.save(manager.create(DeploymentEntity, deployment));
    const definitions = drafts.map((draft) => {
      const before = latest.get(nameOf(draft));
      const facts = before && hasSameFiles(before, draft) ? before : { ...draft, version: (before?.version ?? 0) + 1 };
      return manager.create(DefinitionEntity, Object.assign({}, facts, { deploymentKey: key }));
    });
    const added = definitions.filter((definition) => definition.key === undefined);
    await manager.save(definitions, { chunk: ROWS_PER_STATEMENT });
    for (const some of chunksOf(definitions, ROWS_PER_STATEMENT)) {
      const members = some.map((definition) => ({ deploymentKey: key, definitionKey: definition.key }));
      await manager.insert(DeploymentMemberEntity, members);
    }
    for (const process of files.flatMap(({ processes }) => processes)) {
      const definition = added.find(({ kind, id }) => kind === 'process' && id === process.id);
      if (definition && !isPinned(process.id))
        await armStartTriggers(manager, namespaceId, process, definition.key, this.now, 'deployment');
    }
    await manager.increment(NamespaceEntity, { id: namespaceId }, 'revision', 1);
    return { key, definitions };
  }

  private async storeResource(content: Uint8Array): Promise<string> {
    const identity = { namespaceId: this.namespaceId, checksum: checksumOf(content) };
    const stored = await this.manager.findOneBy(ResourceEntity, identity);
    if (stored) return stored.key;
    const resource = this.manager.create(ResourceEntity, { ...identity, content: encodeBytes('resource', content) });
    return (await this.manager.save(resource)).key;
  }

  private async draftsOf(files: CheckedFile[]): Promise<Draft[]> {
    const stored: { file: CheckedFile; key: string }[] = [];
    for (const file of files) stored.push({ file, key: await this.storeResource(file.content) });
    const dmnKeys = distinct(stored.filter(({ file }) => isDmn(file)).map(({ key }) => key)).sort(compareKeys);

    return stored.flatMap(({ file, key }) => {
      const importKeys = file.imports ? dmnKeys.filter((other) => other !== key) : [];
      const source = { namespaceId: this.namespaceId, resourceKey: key, resourceName: file.name, importKeys };
      const draft = (
        kind: DefinitionKind,
        all: Pick<Process, 'id' | 'name' | 'versionTag' | 'request' | 'searchAttributes' | 'targetMs'>[],
      ): Draft[] =>
        all.map(({ id, name = null, versionTag = null, searchAttributes = [], request, targetMs }) => ({
          ...source,
          kind,
          id,
          name,
          versionTag,
          targetMs: targetMs?.toString() ?? null,
          isRequestable: request !== undefined,
          searchAttributes: searchAttributes.map((attribute) => attribute.name),
        }));
      return [...draft('process', file.processes), ...draft('decision', file.decisions), ...draft('form', file.forms)];
    });
  }

  private async latestVersionsOf(drafts: Draft[]): Promise<Map<string, DefinitionEntity>> {
    const rows = await this.manager
      .createQueryBuilder(DefinitionEntity, 'definition')
      .distinctOn(['definition.kind', 'definition.id'])
      .where({ namespaceId: this.namespaceId })
      .andWhere('definition.id = ANY(:ids)', { ids: drafts.map(({ id }) => id) })
      .orderBy({ 'definition.kind': 'ASC', 'definition.id': 'ASC', 'definition.version': 'DESC' })
      .getMany();
    return new Map(rows.map((row) => [nameOf(row), row]));
  }

  /** The deployment that is the last one of each of these definitions, if it holds no others. */
  private async sameDeployment(definitions: DefinitionEntity[]): Promise<string | undefined> {
    const keys = distinct(definitions.map(({ deploymentKey }) => deploymentKey));
    if (keys.length !== 1) return undefined;
    const members = await this.manager.countBy(DeploymentMemberEntity, { deploymentKey: In(keys) });
    return members === definitions.length ? must(keys[0], 'deployment') : undefined;
  }
}
