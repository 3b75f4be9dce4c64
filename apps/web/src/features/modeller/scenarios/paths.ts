import { isMap, isScalar, isSeq, parseDocument, type Scalar } from 'yaml';
import { baseNameOf } from '../workspace/files.ts';

function pathsIn(text: string): Scalar[] {
  const { contents } = parseDocument(text, { uniqueKeys: false });
  if (!isMap(contents)) return [];
  const steps: unknown = contents.get('steps');
  return [contents, ...(isSeq(steps) ? steps.items : [])]
    .map((holder): unknown => (isMap(holder) ? holder.get('deploy') : undefined))
    .flatMap((list) => (isSeq(list) ? list.items.filter(isScalar) : []));
}

/** Changes the names of the files that a scenario deploys, and leaves all else as it was typed. */
export function rewritePaths(text: string, rewrite: (path: string) => string): string {
  const lastFirst = pathsIn(text).toSorted((one, other) => (other.range?.[0] ?? 0) - (one.range?.[0] ?? 0));
  return lastFirst.reduce((result, { value, range }) => {
    const path = typeof value === 'string' ? rewrite(value) : undefined;
    if (path === undefined || path === value || !range) return result;
    const written = /^[A-Za-z][\w-]*\.[\w.]+$/.test(path) ? path : JSON.stringify(path);
    return result.slice(0, range[0]) + written + result.slice(range[1]);
  }, text);
}

export const flattenPaths = (text: string): string => rewritePaths(text, baseNameOf);
