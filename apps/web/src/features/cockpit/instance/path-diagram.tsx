import type { InstanceMoment, PathStep } from '@millrace/api';
import { useMemo, type ReactNode } from 'react';
import { CockpitDiagram, Pill, pillProps, type Overlay, type Tint } from '../diagram/index.ts';
import { landmarksOf, marksOf } from './marks.ts';
import { t } from './messages.ts';
import { useGo, useNamesAt, useView } from './view.ts';

const HEIGHT = 'clamp(260px, min(42vh, 95vw), 560px)';

/** The path so far, on the version that the instance was on then. */
export function PathDiagram({ moment: { workflowType, version, path } }: { moment: InstanceMoment }): ReactNode {
  const [{ element }, go, nameOf] = [useView(), useGo(), useNamesAt(version)];
  const markers = useMemo(() => marksOf(path), [path]);
  const tints = useMemo(() => {
    const cutOff = path.filter(({ elementId }) => !markers.has(elementId));
    return new Map<string, Tint>(cutOff.map(({ elementId }) => [elementId, { tone: 'warning', strength: 0.1 }]));
  }, [path, markers]);

  const chosen = new Set(path.filter(({ choices }) => choices > 0).map(({ elementId }) => elementId));
  const select = (id: string | undefined): void => {
    if (id !== undefined && chosen.has(id)) go({ element: id, tab: 'why' });
    else if (id !== element) go({ element: id });
  };
  const why = (elementId: string): ReactNode => (
    <button
      type="button"
      {...pillProps('accent')}
      aria-label={t('whyAt', { name: nameOf(elementId) })}
      onClick={() => select(elementId)}
    >
      {t('why')}
    </button>
  );
  const overlaysOf = ({
    elementId,
    entered,
    completed,
    active,
    interrupted,
    compensated,
    choices,
  }: PathStep): Overlay[] => {
    const times = <Pill title={t('timesTitle', { count: entered })}>{t('times', { count: entered })}</Pill>;
    const words = (
      <>
        {choices > 0 && why(elementId)}
        {interrupted > 0 && <Pill tone="warning">{t('interrupted')}</Pill>}
        {compensated > 0 && <Pill tone="warning">{t('undone')}</Pill>}
      </>
    );
    // A flow is only ever entered, and its count is that of the step it leads to.
    const isRepeated = entered > 1 && completed + active + interrupted > 0;
    return [
      ...(isRepeated ? [{ elementId, content: times }] : []),
      ...(choices + interrupted + compensated > 0 ? [{ elementId, corner: 'topLeft' as const, content: words }] : []),
    ];
  };
  return (
    <CockpitDiagram
      definition={{ processId: workflowType, version }}
      height={HEIGHT}
      markers={markers}
      tints={tints}
      overlays={path.flatMap(overlaysOf)}
      landmarks={landmarksOf(path)}
      selected={element}
      onSelect={select}
    />
  );
}
