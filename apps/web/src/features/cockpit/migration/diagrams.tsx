import { Text, Title, VisuallyHidden } from '@mantine/core';
import { CircleX } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { formatNumber } from '../../../shared/i18n/format.ts';
import { CockpitDiagram, Pill, type Corner, type Overlay, type Tint, type Tone } from '../diagram/index.ts';
import { isFlow, type Editor } from './editor.ts';
import type { Findings } from './findings.ts';
import { t } from './messages.ts';
import classes from './migration.module.css';

const HEIGHT = 270;

/** How an element differs between the versions. */
const TONES = { gone: 'warning', mapped: 'accent', new: 'success' } as const;
type Differences = Map<string, keyof typeof TONES>;

function pill(elementId: string, corner: Corner, tone: Tone, text: ReactNode, title?: string): Overlay {
  const content = (
    <Pill tone={tone} title={title}>
      {text}
    </Pill>
  );
  return { elementId, corner, content };
}

const tintsOf = (differences: Differences): Map<string, Tint> =>
  new Map([...differences].map(([id, how]) => [id, { tone: TONES[how], strength: 0.2 }]));

const wordsOn = (differences: Differences): Overlay[] =>
  [...differences].map(([id, how]) => pill(id, 'topRight', TONES[how], t(how)));

function useDifferences({ plan, older }: Editor): Record<'olds' | 'news', [Differences, Map<string, Tint>]> {
  return useMemo(() => {
    const olds: Differences = new Map();
    const news: Differences = new Map(plan.added.map((id) => [id, 'new']));
    for (const { id } of older.elements.filter((element) => !isFlow(element))) {
      const other = plan.mapping[id];
      if (other !== id) olds.set(id, other ? 'mapped' : 'gone');
      if (other && other !== id) news.set(other, 'mapped');
    }
    return { olds: [olds, tintsOf(olds)], news: [news, tintsOf(news)] };
  }, [plan, older]);
}

function Stopped({ count }: { count: number }): ReactNode {
  return (
    <>
      <CircleX size={12} aria-hidden />
      <span aria-hidden>{formatNumber(count)}</span>
      <VisuallyHidden>{t('stopped', { count })}</VisuallyHidden>
    </>
  );
}

function Side({ title, hint, children }: { title: string; hint: string | false; children: ReactNode }): ReactNode {
  return (
    <div>
      <div className={classes.caption}>
        <Title order={2} size="h3">
          {title}
        </Title>
        <Text size="xs" c="dimmed">
          {hint}
        </Text>
      </div>
      {children}
    </div>
  );
}

/** An element is mapped by selecting it in the old version, and then its counterpart in the new one. */
export function Diagrams({ editor, findings }: { editor: Editor; findings: Findings | undefined }): ReactNode {
  const { plan, older, newer, selected, select, mapTo } = editor;
  const { olds, news } = useDifferences(editor);
  const counts = [...(findings?.active ?? [])].map(([id, count]) =>
    pill(id, 'bottomLeft', 'neutral', formatNumber(count), t('here', { count })),
  );
  const stops = [...(findings?.stopped ?? [])].map(([id, count]) =>
    pill(id, 'bottomRight', 'danger', <Stopped count={count} />, t('stopped', { count })),
  );
  const gone = [...olds[0]].flatMap(([id, how]) => (how === 'gone' ? id : []));
  const pointAt = (other: string | undefined): void => {
    if (other === undefined) select(undefined);
    else if (!selected) select(Object.keys(plan.mapping).find((old) => plan.mapping[old] === other));
    else if (other !== selected.other) mapTo(other);
  };
  const [oldLabel, newLabel] = [
    t('oldDiagram', { version: older.version }),
    t('newDiagram', { version: newer.version }),
  ];
  return (
    <div className={classes.diagrams}>
      <Side title={oldLabel} hint={!selected && t('oldHint')}>
        <CockpitDiagram
          definition={older}
          label={oldLabel}
          height={HEIGHT}
          tints={olds[1]}
          overlays={[...wordsOn(olds[0]), ...counts, ...stops]}
          landmarks={[...gone, ...olds[0].keys()]}
          legend={
            stops.length > 0 && (
              <span className={classes.result} aria-hidden>
                <CircleX size={12} />
                {t('cannotMove')}
              </span>
            )
          }
          selected={selected?.old}
          onSelect={select}
          canSelect={() => true}
        />
      </Side>
      <Side title={newLabel} hint={selected !== undefined && t('newHint', { name: editor.oldName(selected.old) })}>
        <CockpitDiagram
          definition={newer}
          label={newLabel}
          height={HEIGHT}
          tints={news[1]}
          overlays={wordsOn(news[0])}
          landmarks={[...news[0].keys()]}
          selected={selected?.other ?? undefined}
          onSelect={pointAt}
          canSelect={editor.fits}
        />
      </Side>
    </div>
  );
}
