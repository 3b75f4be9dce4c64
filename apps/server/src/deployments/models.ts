import type { Process } from '@millrace/bpmn';
import type { Decision } from '@millrace/dmn';
import { loadDecisions, loadProcesses, type Resource } from '@millrace/engine';
import type { FormSchema } from '@millrace/forms';
import { decodeText } from '@millrace/xml';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { statement, type Sql } from '../database/sql.ts';
import { decodeBytes } from '../storage/codec.ts';
import { must } from '../support/collections.ts';

/** Its own file comes first. */
const FILES_OF = statement<{ keys: string[] }>(
  'SELECT resource_key || import_keys AS keys FROM definition WHERE key = $1',
);

const CONTENTS = statement<{ key: string; content: Buffer }>(`
  SELECT key, (SELECT content FROM resource WHERE key = wanted.key)
  FROM unnest($1::bigint[]) WITH ORDINALITY wanted (key, place) ORDER BY place`);

const OWN_CONTENT = statement<{ content: Buffer }>(
  'SELECT content FROM resource WHERE key = (SELECT resource_key FROM definition WHERE key = $1)',
);

const CACHED_XML_BYTES = 64 * 1024 * 1024;

/** Compiles each file once, however many definitions it holds. */
class Compiled<Model extends { id: string }> {
  private readonly filesOf = new LRUCache<string, string[]>({ max: 20_000 });
  private readonly models = new LRUCache<string, Map<string, Model>>({ max: 5000, maxSize: CACHED_XML_BYTES });

  constructor(private readonly compile: (own: Uint8Array, others: Resource[]) => Model[]) {}

  async get(sql: Sql, definitionKey: string, id: string): Promise<Model> {
    let keys = this.filesOf.get(definitionKey);
    if (!keys) {
      keys = must((await sql.run(FILES_OF, definitionKey))[0], `definition ${definitionKey}`).keys;
      this.filesOf.set(definitionKey, keys);
    }
    const models = this.models.get(String(keys)) ?? (await this.load(sql, keys));
    return must(models.get(id), `"${id}" in its file`);
  }

  clear(): void {
    this.filesOf.clear();
    this.models.clear();
  }

  private async load(sql: Sql, keys: string[]): Promise<Map<string, Model>> {
    const rows = await sql.run(CONTENTS, keys);
    const [own, ...others] = rows.map(({ key, content }) => ({ name: key, content: decodeBytes('resource', content) }));
    const { content } = must(own, 'file of a definition');
    const models = new Map(this.compile(content, others).map((model) => [model.id, model]));
    this.models.set(String(keys), models, { size: content.length });
    return models;
  }
}

/** A file holds one form, whose id may be the file's name. */
function loadForm(content: Uint8Array): { id: string; schema: FormSchema }[] {
  return [{ id: '', schema: JSON.parse(decodeText(content)) as FormSchema }];
}

/** Processes, decisions and forms, read from their stored files and ready to run. A version never changes. */
@Injectable()
export class Models {
  private readonly processes = new Compiled<Process>(loadProcesses);
  private readonly decisions = new Compiled<Decision>(loadDecisions);
  private readonly forms = new Compiled(loadForm);

  process(sql: Sql, { key, processId }: { key: string; processId: string }): Promise<Process> {
    return this.processes.get(sql, key, processId);
  }

  decision(sql: Sql, key: string, decisionId: string): Promise<Decision> {
    return this.decisions.get(sql, key, decisionId);
  }

  async form(sql: Sql, { key }: { key: string }): Promise<FormSchema> {
    return (await this.forms.get(sql, key, '')).schema;
  }

  forgetAll(): void {
    for (const compiled of [this.processes, this.decisions, this.forms]) compiled.clear();
  }

  /** The file as it was deployed. */
  async source(sql: Sql, key: string): Promise<string> {
    const { content } = must((await sql.run(OWN_CONTENT, key))[0], `definition ${key}`);
    return decodeText(decodeBytes('resource', content));
  }
}
