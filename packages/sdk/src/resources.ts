import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { DeployRequest } from '@millrace/api';
import { invalidArgument, MillraceError } from './errors.ts';

/** A file to deploy: its path, its `file:` URL, or its name and content. */
export type Resource = string | URL | { name: string; content: string | Uint8Array };

type Encoded = DeployRequest['resources'][number];

function encode(name: string, content: string | Uint8Array): Encoded {
  if (typeof content === 'string') return { name, content };
  return { name, content: Buffer.from(content).toString('base64'), encoding: 'base64' };
}

async function read(path: string): Promise<Uint8Array> {
  try {
    return await readFile(path);
  } catch (cause) {
    const detail = `Cannot read ${path} (${cause instanceof Error ? cause.message : String(cause)}). Check the path.`;
    throw new MillraceError({ code: 'UNREADABLE_FILE', detail, cause });
  }
}

/** Files go byte for byte, each under its own name, or under its whole path if another has the same name. */
export async function encodeResources(resources: readonly Resource[]): Promise<Encoded[]> {
  if (!Array.isArray(resources as unknown))
    throw invalidArgument("Give a list of files, as in deploy(['order.bpmn']).");
  const given = resources.map((resource) => (resource instanceof URL ? fileURLToPath(resource) : resource));
  const names = given.map((resource) => (typeof resource === 'string' ? basename(resource) : resource.name));
  const encoded: Encoded[] = [];
  for (const resource of given) {
    if (typeof resource === 'string') {
      const name = basename(resource);
      encoded.push(encode(names.indexOf(name) === names.lastIndexOf(name) ? name : resource, await read(resource)));
    } else {
      encoded.push(encode(resource.name, resource.content));
    }
  }
  return encoded;
}
