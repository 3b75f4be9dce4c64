import type { Gateway } from '../../model/nodes.ts';
import { type NodeReader, readNode } from './node.ts';

export function gatewayReader(kind: Gateway['kind']): NodeReader {
  return (source, scope) => ({ kind, ...readNode(source, scope) });
}
