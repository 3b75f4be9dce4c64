import type { ReactNode } from 'react';
import type { FileKind } from '../workspace/index.ts';

export interface ComparedFile {
  /** The same on both sides for a file that was renamed. Without it, files are paired by name. */
  id?: string;
  name: string;
  kind: FileKind;
  content: string;
}

interface ComparisonProps {
  before: readonly ComparedFile[];
  after: readonly ComparedFile[];
  beforeLabel?: string;
  afterLabel?: string;
}

export function Comparison({ before, after }: ComparisonProps): ReactNode {
  const changed = after.filter((file) => !before.some(({ content }) => content === file.content));
  return (
    <ul>
      {changed.map(({ name }) => (
        <li key={name}>{name}</li>
      ))}
    </ul>
  );
}
