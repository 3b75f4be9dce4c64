import { useMemo, type ReactNode } from 'react';
import { includeInView } from '../diagram/modules/view.ts';
import { DiagramViewer, type Tone } from '../diagram/viewer/diagram-viewer.tsx';
import { ChangeMark } from './change-mark.tsx';
import type { Change, ChangeKind, FileChanges } from './changes.ts';
import classes from './comparison.module.css';
import { t } from './messages.ts';

const TONES: Record<ChangeKind, Tone> = { added: 'success', removed: 'danger', changed: 'warning' };

type SideName = 'before' | 'after';

interface Props {
  file: FileChanges;
  labels: Record<SideName, string>;
  selected: Change | undefined;
  onSelect: (change: Change | undefined) => void;
}

function Side({ side, file, labels, selected, onSelect }: Props & { side: SideName }): ReactNode {
  const shown = file[side];
  const byElement = useMemo(() => {
    const entries = file.changes.flatMap((change) => change.shownAt[side].map((id) => [id, change] as const));
    // An element's own change wins over that of a message that it uses.
    return new Map([
      ...entries.filter(([, { isBorrowed }]) => isBorrowed),
      ...entries.filter(([, { isBorrowed }]) => !isBorrowed),
    ]);
  }, [file, side]);
  const { markers, overlays } = useMemo(() => {
    // Where everything is new, marks say nothing.
    const marked = file.kind === 'changed' ? [...byElement] : [];
    const kinds = marked.map(([id, { kind, isBorrowed }]) => [id, isBorrowed ? 'changed' : kind] as const);
    return {
      markers: Object.fromEntries(kinds.map(([id, kind]) => [id, TONES[kind]])),
      overlays: kinds.map(([elementId, kind]) => ({ elementId, content: <ChangeMark kind={kind} /> })),
    };
  }, [file, byElement]);
  if (!shown) return null;
  const front = !file.after || selected?.kind === 'removed' ? 'before' : 'after';
  const label = t('diagramOf', { side: labels[side], name: shown.name });
  return (
    <figure className={classes.side} aria-label={label} data-behind={side !== front || undefined}>
      <figcaption>{label}</figcaption>
      <div>
        <DiagramViewer
          xml={shown.content}
          label={label}
          markers={markers}
          overlays={overlays}
          selected={selected?.shownAt[side][0]}
          onShown={(viewer) => includeInView(viewer, Object.keys(markers))}
          onSelect={(id) => onSelect(byElement.get(id ?? ''))}
        />
      </div>
    </figure>
  );
}

/** A diagram as it was and as it is, each with what differs marked on it. */
export const Diagrams = (props: Props): ReactNode => (
  <>
    <Side side="before" {...props} />
    <Side side="after" {...props} />
  </>
);
