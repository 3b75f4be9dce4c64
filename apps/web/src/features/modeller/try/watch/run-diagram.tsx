import { Check, Undo2, X, type LucideIcon } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import type { Modeler } from '../../diagram/model/types.ts';
import { DiagramViewer, type Tone, type ViewerOverlay } from '../../diagram/viewer/diagram-viewer.tsx';
import { t } from '../messages.ts';
import type { Names, Sheet } from '../snapshot.ts';
import { nameIn } from '../words.ts';
import { Badge } from './badge.tsx';
import { playTrips } from './trips.ts';

type Mark = 'passed' | 'interrupted' | 'undone' | 'tokens' | 'parked' | 'faulty';

const TONES: Record<Mark, Tone> = {
  passed: 'success',
  interrupted: 'warning',
  undone: 'warning',
  tokens: 'accent',
  parked: 'danger',
  faulty: 'danger',
};

const ICONS: Partial<Record<Mark, LucideIcon>> = { passed: Check, interrupted: X, undone: Undo2 };

/** Of an element's marks, the last in `TONES` is shown. */
const marksOf = (sheet: Sheet | undefined): Map<string, Mark> =>
  new Map(
    (Object.keys(TONES) as Mark[]).flatMap((mark) =>
      [...(sheet?.[mark].keys() ?? [])].map((id) => [id, mark] as const),
    ),
  );

function badgeOf(mark: Mark, name: string, count: number): ReactNode {
  const Icon = ICONS[mark];
  return (
    <Badge tone={TONES[mark]} label={t(`mark.${mark}`, { name, count })}>
      {Icon ? <Icon size={12} strokeWidth={3} aria-hidden /> : mark === 'tokens' ? count : '!'}
    </Badge>
  );
}

interface RunDiagramProps {
  name: string;
  xml: string;
  sheet: Sheet | undefined;
  names: Names;
  /** Whether the sheet follows from a step forwards. */
  moves: boolean;
  focus: string | undefined;
  onSelect: (elementId: string | undefined) => void;
}

export function RunDiagram({ name, xml, sheet, names, moves, focus, onSelect }: RunDiagramProps): ReactNode {
  const [drawn, setDrawn] = useState<{ viewer: Modeler }>();
  const marks = useMemo(() => marksOf(sheet), [sheet]);
  const markers = useMemo(() => Object.fromEntries([...marks].map(([id, mark]) => [id, TONES[mark]])), [marks]);
  useEffect(() => (drawn && sheet && moves ? playTrips(drawn.viewer, sheet.trips) : undefined), [drawn, sheet, moves]);

  const registry = drawn?.viewer.get('elementRegistry');
  const overlays = [...marks]
    .filter(([id]) => registry?.get(id)?.waypoints === undefined)
    .map(([id, mark]): ViewerOverlay => ({
      elementId: id,
      content: badgeOf(mark, nameIn(names, id), sheet?.tokens.get(id) ?? 0),
    }));
  return (
    <DiagramViewer
      xml={xml}
      label={t('diagram', { file: name })}
      markers={markers}
      overlays={overlays}
      focus={focus}
      onSelect={onSelect}
      onShown={(viewer) => setDrawn({ viewer })}
    />
  );
}
