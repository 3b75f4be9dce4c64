import type { ActionOf, InstanceMoment } from '@millrace/api';
import { useMemo, type ReactNode } from 'react';
import { CockpitDiagram, Pill, type DefinitionId, type Mark, type Overlay, type Tint } from '../diagram/index.ts';
import { toggleToken, tokenPlaces } from './drafts.ts';
import { t } from './messages.ts';

interface TokenDiagramProps {
  definition: DefinitionId;
  moment: InstanceMoment;
  action: ActionOf<'modify'>;
  onChange: (action: ActionOf<'modify'>) => void;
}

export function TokenDiagram({ definition, moment, action, onChange }: TokenDiagramProps): ReactNode {
  const places = useMemo(() => tokenPlaces(moment), [moment]);
  const markers = useMemo(() => {
    const parked = new Set(moment.path.filter((step) => step.parked > 0).map(({ elementId }) => elementId));
    return new Map(places.map((id): [string, Mark] => [id, parked.has(id) ? 'parked' : 'active']));
  }, [moment, places]);
  const { activate, terminate } = action;
  const { tints, overlays } = useMemo(() => {
    const changes = [
      ...(terminate ?? []).map(
        (elementId) => ({ elementId, tone: 'danger', corner: 'bottomLeft', words: 'loses' }) as const,
      ),
      ...(activate ?? []).map(
        (elementId) => ({ elementId, tone: 'success', corner: 'topLeft', words: 'gains' }) as const,
      ),
    ];
    return {
      tints: new Map(changes.map(({ elementId, tone }): [string, Tint] => [elementId, { tone }])),
      overlays: changes.map(({ elementId, corner, tone, words }): Overlay => ({
        elementId,
        corner,
        content: <Pill tone={tone}>{t(words)}</Pill>,
      })),
    };
  }, [activate, terminate]);
  return (
    <CockpitDiagram
      definition={definition}
      label={t('title.tokens')}
      height={340}
      markers={markers}
      tints={tints}
      overlays={overlays}
      landmarks={places}
      onSelect={(id) => id && onChange(toggleToken(action, id, places.includes(id)))}
    />
  );
}
