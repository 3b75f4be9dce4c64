import type { DiagramElement, ElementFigures } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../../../shared/i18n/format.ts';
import { Pill, pillProps, type NameOf, type Overlay, type Tint } from '../diagram/index.ts';
import { formatSpan } from '../figures/format.ts';
import { instancesLink } from '../search/link.ts';
import { heatOf, type View } from './heat.ts';
import { t } from './messages.ts';
import classes from './process.module.css';

export interface Annotations {
  overlays: Overlay[];
  tints: Map<string, Tint>;
  legend: ReactNode;
}

const LEVELS = [
  { level: 'active', tone: 'accent', corner: 'bottomLeft', icon: null },
  { level: 'parked', tone: 'danger', corner: 'topRight', icon: <TriangleAlert size={11} aria-hidden /> },
] as const;

export function liveCounts(elements: ElementFigures[], nameOf: NameOf): Annotations {
  const overlays: Overlay[] = [];
  const tints = new Map<string, Tint>();
  for (const { elementId, kind, ...figures } of elements) {
    for (const { level, tone, corner, icon } of LEVELS) {
      const { count, filter } = figures[level];
      if (count === 0 || kind === null) continue;
      const label = t(`${level}At`, { count, name: nameOf(elementId) });
      const content = (
        <Link {...instancesLink(filter)} {...pillProps(tone)} aria-label={label} title={label}>
          {icon}
          {formatNumber(count)}
        </Link>
      );
      overlays.push({ elementId, corner, content });
      tints.set(elementId, { tone, strength: 0.1 });
    }
  }
  const legend = LEVELS.map(({ level, tone, icon }) => (
    <span key={level} aria-hidden>
      <Pill tone={tone}>{icon ?? '#'}</Pill>
      {t(level)}
    </span>
  ));
  return { overlays, tints, legend };
}

/** A flow needs no number where it is the only way on. */
function onlyWaysOn(drawn: DiagramElement[]): Set<string> {
  const ways = new Map<string, string[]>();
  for (const { id, sourceId } of drawn) if (sourceId) ways.set(sourceId, [...(ways.get(sourceId) ?? []), id]);
  return new Set([...ways.values()].filter((flows) => flows.length === 1).flat());
}

export function heatMap(elements: ElementFigures[], view: Exclude<View, 'now'>, drawn: DiagramElement[]): Annotations {
  const heat = heatOf(elements, view);
  const [tone, format] =
    view === 'frequency' ? (['accent', formatNumber] as const) : (['warning', formatSpan] as const);
  const plain = onlyWaysOn(drawn);
  // Above such an event is its step's name.
  const onEdge = new Set(drawn.filter(({ tag }) => tag === 'boundaryEvent').map(({ id }) => id));
  return {
    overlays: heat
      .filter(({ elementId }) => !plain.has(elementId))
      .map(({ elementId, value }) => ({
        elementId,
        corner: onEdge.has(elementId) ? 'bottomLeft' : 'topRight',
        content: <Pill>{format(value)}</Pill>,
      })),
    tints: new Map(heat.map(({ elementId, strength }) => [elementId, { tone, strength }])),
    legend: (
      <span aria-hidden>
        <i className={classes.scale} data-tone={tone} />
        {t(`${view}.scale`)}
      </span>
    ),
  };
}
