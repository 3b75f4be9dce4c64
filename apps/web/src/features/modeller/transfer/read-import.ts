import { unzipSync, type UnzipFileInfo } from 'fflate';
import { formatBytes } from '../../../shared/i18n/format.ts';
import type { NamedContent } from '../workspace/files.ts';
import { t } from './messages.ts';
import { readFile, Unusable } from './read-file.ts';

const MIB = 1024 * 1024;
/** As the server's defaults for a project. */
export const LIMITS = { fileBytes: 5 * MIB, totalBytes: 16 * MIB, files: 200, zipBytes: 50 * MIB };

/** What a browser's `File` has. */
export type Source = Pick<File, 'name' | 'size' | 'arrayBuffer'>;

export interface Incoming extends NamedContent {
  /** Where it was, with the folders of its zip. */
  path: string;
  /** Which zip it was in, since two may have the same paths. */
  zip?: symbol;
}

export interface Reading {
  files: Incoming[];
  leftOut: { path: string; reason: string }[];
}

const WORTH_UNPACKING = /\.(?:bpmn\d*|dmn\d*|form|ya?ml|xml|json)$/i;
const CLUTTER = /(?:^|[/\\])(?:\.[^./\\]|__MACOSX[/\\]|node_modules[/\\])|[/\\]$/;

const isZip = ([one, two, three = 0]: Uint8Array): boolean => one === 0x50 && two === 0x4b && three < 8;

const tooLarge = (limit: number): string => t('tooLarge', { limit: formatBytes(limit) });

/** Some systems write names in UTF-8 without saying so, and these then come as one character for each byte. */
function entryName(name: string): string {
  if (/[^\0-\xFF]/.test(name)) return name;
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Uint8Array.from(name, (byte) => byte.charCodeAt(0)));
  } catch {
    return name;
  }
}

class Reader implements Reading {
  readonly files: Reading['files'] = [];
  readonly leftOut: Reading['leftOut'] = [];
  private count = 0;
  private bytes = 0;

  async read(source: Source): Promise<void> {
    const { name, size } = source;
    if (size > LIMITS.zipBytes)
      return this.leave(name, tooLarge(/\.zip$/i.test(name) ? LIMITS.zipBytes : LIMITS.fileBytes));
    const buffer = await source.arrayBuffer().catch(() => undefined);
    if (!buffer) return this.leave(name, t('unreadable'));
    const bytes = new Uint8Array(buffer);
    if (isZip(bytes)) this.readZip(name, bytes);
    else if (this.admits(name, size)) this.take(name, bytes);
  }

  private readZip(name: string, bytes: Uint8Array): void {
    const before = this.files.length + this.leftOut.length;
    // Sizes are checked before anything is unpacked, and no entry is unpacked past the size that it states.
    const filter = (entry: UnzipFileInfo): boolean =>
      WORTH_UNPACKING.test(entry.name) &&
      !CLUTTER.test(entry.name) &&
      this.admits(entryName(entry.name), Math.max(entry.size, entry.originalSize));
    let entries: [string, Uint8Array][];
    try {
      entries = Object.entries(unzipSync(bytes, { filter }));
    } catch (error) {
      if (error instanceof Unusable) throw error;
      return this.leave(name, t('damagedZip'));
    }
    const zip = Symbol(name);
    for (const [path, content] of entries) this.take(entryName(path), content, zip);
    if (this.files.length + this.leftOut.length === before) this.leave(name, t('emptyZip'));
  }

  private admits(path: string, size: number): boolean {
    const fits = size <= LIMITS.fileBytes;
    if (fits) this.bytes += size;
    else this.leave(path, tooLarge(LIMITS.fileBytes));
    if (++this.count <= LIMITS.files && this.bytes <= LIMITS.totalBytes) return fits;
    throw new Unusable(t('tooMuch', { files: LIMITS.files, limit: formatBytes(LIMITS.totalBytes) }));
  }

  private take(path: string, bytes: Uint8Array, zip?: symbol): void {
    try {
      this.files.push({ ...readFile(path, bytes), path, zip });
    } catch (error) {
      if (!(error instanceof Unusable)) throw error;
      this.leave(path, error.message);
    }
  }

  private leave(path: string, reason: string): void {
    this.leftOut.push({ path, reason });
  }
}

/** Reads files and zips. Past the limits it takes nothing, since half a project is worse than none. */
export async function readImport(sources: readonly Source[]): Promise<Reading> {
  const reader = new Reader();
  for (const source of sources) {
    try {
      await reader.read(source);
    } catch (error) {
      if (!(error instanceof Unusable)) throw error;
      return { files: [], leftOut: [{ path: source.name, reason: error.message }] };
    }
  }
  return { files: reader.files, leftOut: reader.leftOut };
}
