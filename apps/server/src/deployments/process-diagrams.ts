import type { DiagramElement, ProcessDiagram } from '@millrace/api';
import type { Process } from '@millrace/bpmn';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database } from '../database/database.ts';
import type { Sql } from '../database/sql.ts';
import { notFound } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { givenName } from '../inbox/step-names.ts';
import { findDefinitions } from './deployed-files.ts';
import { drawingOf } from './drawing.ts';
import { Models } from './models.ts';

function elementsOf(process: Process): DiagramElement[] {
  const named = (id: string): Pick<DiagramElement, 'id' | 'name'> => ({ id, name: givenName(process, id) ?? null });
  const nodes = [...process.nodes.values()]
    .filter((node) => node !== process.root)
    .map(({ id, tag, parentId }) => ({ ...named(id), tag, ...(parentId !== process.id && { parentId }) }));
  const flows = [...process.flows.values()].map(({ id, sourceId, targetId }) => ({
    ...named(id),
    tag: 'sequenceFlow',
    sourceId,
    targetId,
  }));
  return [...nodes, ...flows];
}

@Injectable()
export class ProcessDiagrams {
  /** By the key of the definition. */
  private readonly drawings = new LRUCache<string, string>({
    maxSize: 16 * 1024 * 1024,
    sizeCalculation: (xml) => xml.length,
  });

  constructor(
    private readonly database: Database,
    private readonly models: Models,
  ) {}

  forgetAll(): void {
    this.drawings.clear();
  }

  get({ namespace, id, query: { version } }: Call<'getProcessDiagram'>): Promise<ProcessDiagram> {
    return this.database.snapshot(async (sql) => {
      const [found] = await findDefinitions(sql, namespace.id, [{ kind: 'process', id, version }]);
      if (!found) {
        const what = `${version === undefined ? '' : `version ${version} of a `}process "${id}"`;
        throw notFound('PROCESS_NOT_FOUND', `There is no ${what} in this namespace. Check the id and the namespace.`);
      }
      const process = await this.models.process(sql, { key: found.key, processId: id });
      return {
        processId: id,
        version: found.version,
        name: givenName(process, id) ?? null,
        xml: await this.drawing(sql, found.key),
        elements: elementsOf(process),
      };
    });
  }

  async drawing(sql: Sql, definitionKey: string): Promise<string> {
    const xml = this.drawings.get(definitionKey) ?? drawingOf(await this.models.source(sql, definitionKey));
    this.drawings.set(definitionKey, xml);
    return xml;
  }
}
