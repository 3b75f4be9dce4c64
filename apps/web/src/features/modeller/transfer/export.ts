import { download } from '../workspace/download.ts';
import { safeStem, type NamedContent } from '../workspace/files.ts';

export async function exportZip(title: string, files: readonly NamedContent[]): Promise<void> {
  const { zipOf } = await import('./zip.ts');
  download(`${safeStem(title)}.zip`, zipOf(files), 'application/zip');
}
