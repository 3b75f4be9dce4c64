import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { errorCode } from '../database/errors.ts';

export interface BuiltFile {
  content: Buffer;
  headers: Record<string, string>;
}

const WEB_APP = new URL('../../../web/', import.meta.url);

/** One name, so it cannot lead out of the folder. */
const ASSET_NAME = /^\w[\w.-]{0,200}$/;

const CONTENT_TYPES: Record<string, string> = {
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff': 'font/woff',
  '.woff2': 'font/woff2',
  '.ttf': 'font/ttf',
};

const ENCODINGS = [
  { encoding: 'br', suffix: '.br' },
  { encoding: 'gzip', suffix: '.gz' },
];

async function read(path: string): Promise<Buffer | undefined> {
  try {
    return await readFile(new URL(`dist/${path}`, WEB_APP));
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function accepts(acceptEncoding: string, encoding: string): boolean {
  return acceptEncoding.split(',').some((choice) => {
    const [name, weight = 'q=1'] = choice.split(';').map((part) => part.trim().toLowerCase());
    return name === encoding && Number(weight.slice(2)) > 0;
  });
}

/** Never cached, since it names the assets of the latest build. */
export async function readPage(): Promise<BuiltFile | undefined> {
  const content = await read('index.html');
  return content && { content, headers: { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-cache' } };
}

/** Cached for good, since an asset is named by its content. */
export async function readAsset(name: string, acceptEncoding = ''): Promise<BuiltFile | undefined> {
  const type = CONTENT_TYPES[extname(name)];
  if (!type || !ASSET_NAME.test(name)) return undefined;
  const headers = {
    'content-type': type,
    'cache-control': 'public, max-age=31536000, immutable',
    vary: 'accept-encoding',
  };
  for (const { encoding, suffix } of ENCODINGS) {
    const content = accepts(acceptEncoding, encoding) && (await read(`assets/${name}${suffix}`));
    if (content) return { content, headers: { ...headers, 'content-encoding': encoding } };
  }
  const content = await read(`assets/${name}`);
  return content && { content, headers };
}
