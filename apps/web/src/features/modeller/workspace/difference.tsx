import { lazy, useMemo, type ReactNode } from 'react';
import { Boundary } from '../../../shared/ui/boundary.tsx';
import { Loading } from '../../../shared/ui/states.tsx';
import { kindOf, type FileKind, type NamedContent } from './files.ts';
import classes from './page/page.module.css';

const Comparison = lazy(async () => ({ default: (await import('../compare/comparison.tsx')).Comparison }));

type Side = readonly (NamedContent & { id?: string })[];

interface DifferenceProps {
  before: Side;
  after: Side;
  beforeLabel: string;
  afterLabel: string;
  /** For a dialog. Otherwise it fills a flex column. */
  isFramed?: boolean;
}

const useKinds = (files: Side): (Side[number] & { kind: FileKind })[] =>
  useMemo(() => files.map(({ id, name, content }) => ({ id, name, kind: kindOf(name), content })), [files]);

/** The comparison, loaded when it is first shown. */
export function Difference({ before, after, isFramed, ...labels }: DifferenceProps): ReactNode {
  return (
    <div className={classes.difference} data-framed={isFramed || undefined}>
      <Boundary placeholder={<Loading />}>
        <Comparison before={useKinds(before)} after={useKinds(after)} {...labels} />
      </Boundary>
    </div>
  );
}
