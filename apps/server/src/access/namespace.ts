import { digestOf } from '../storage/hashes.ts';
import { must } from '../support/collections.ts';

/** A tenant. These fields never change. */
export interface Namespace {
  id: number;
  name: string;
  partitions: number[];
}

/** Where a workflow id or a mailbox lives. */
export function partitionOf({ partitions }: Namespace, name: string): number {
  const index = partitions.length === 1 ? 0 : digestOf(name).readUInt32BE() % partitions.length;
  return must(partitions[index], 'partition for the namespace');
}

/** Names a workflow among all namespaces. */
export const workflowName = (namespaceId: number, workflowId: string): string => `${namespaceId}/${workflowId}`;
