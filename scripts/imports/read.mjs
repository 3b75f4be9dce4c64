import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parseSync, Visitor } from 'rolldown/utils';

/**
 * @typedef {object} Import
 * @property {string} specifier
 * @property {number} line
 * @property {boolean} typeOnly Whether it is gone at run time. `import { type A }` is not: the module is still loaded.
 * @property {string} [target] For a relative import, the file's path from the root.
 */

/** @param {string} root @param {string} file @returns {Import[]} */
export function readImports(root, file) {
  const text = readFileSync(join(root, file), 'utf8');
  /** @type {Import[]} */
  const imports = [];
  /** @param {{ type: string, start: number, value?: unknown } | null | undefined} source @param {boolean} typeOnly */
  const add = (source, typeOnly) => {
    if (typeof source?.value !== 'string') return;
    const specifier = source.value;
    const target = specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : undefined;
    imports.push({ specifier, typeOnly, target, line: text.slice(0, source.start).split('\n').length });
  };
  new Visitor({
    ImportDeclaration: (node) => add(node.source, node.importKind === 'type'),
    ExportNamedDeclaration: (node) => add(node.source, node.exportKind === 'type'),
    ExportAllDeclaration: (node) => add(node.source, node.exportKind === 'type'),
    ImportExpression: (node) => add(node.source, false),
    TSImportType: (node) => add(node.source, true),
  }).visit(parseSync(file, text).program);
  return imports;
}
