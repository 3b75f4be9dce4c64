import type { TimelineEvent } from '@millrace/api';
import { useId, useLayoutEffect, useRef, type ReactNode } from 'react';
import { useShortcuts } from '../../../../shared/keyboard/registry.ts';
import { Empty } from '../../../../shared/ui/states.tsx';
import { api } from '../api.ts';
import { ExcerptList } from '../excerpt.tsx';
import page from '../instance.module.css';
import { SHOWS, useGo, useView } from '../view.ts';
import { Entry } from './entry.tsx';
import { t } from './messages.ts';
import classes from './timeline.module.css';

function isInSight({ offsetParent: scroller, offsetTop, offsetHeight }: HTMLElement): boolean {
  const top = offsetTop - (scroller?.scrollTop ?? 0);
  return top >= 0 && top + offsetHeight <= (scroller?.clientHeight ?? 0) + 1;
}

/** Scrolls only the timeline, never the page. */
function reveal(entry: Element | null | undefined): void {
  if (!(entry instanceof HTMLElement) || !entry.offsetParent || isInSight(entry)) return;
  entry.offsetParent.scrollTop = entry.offsetTop - entry.offsetParent.clientHeight / 2;
}

function Entries({ items }: { items: TimelineEvent[] }): ReactNode {
  const { event: at } = useView();
  const list = useRef<HTMLOListElement>(null);
  const current = at === undefined ? undefined : items.findLast(({ event }) => event.number <= at)?.event.number;
  // It opens at its end, and follows the slider.
  useLayoutEffect(() => {
    reveal(at === undefined ? list.current?.lastElementChild : list.current?.querySelector('[aria-current=step]'));
  }, [at, current]);
  // It keeps up with new events, unless the reader has scrolled back or is pointing at it.
  const end = useRef<Element>(undefined);
  const last = items.at(-1)?.event.number;
  useLayoutEffect(() => {
    const former = end.current;
    end.current = list.current?.lastElementChild ?? undefined;
    const isFollowing = former instanceof HTMLElement && isInSight(former) && !list.current?.matches(':hover');
    if (at === undefined && isFollowing && !list.current?.nextElementSibling) reveal(end.current);
  }, [at, last]);
  const move = (by: number): void => {
    const entries = [...(list.current?.children ?? [])];
    const from = entries.findIndex((entry) => entry.contains(document.activeElement));
    const next = from < 0 ? entries.find((entry) => isInSight(entry as HTMLElement)) : entries[from + by];
    next?.querySelector('a')?.focus();
  };
  useShortcuts([
    { keys: 'j', label: t('next'), group: t('title'), run: () => move(1) },
    { keys: 'k', label: t('previous'), group: t('title'), run: () => move(-1) },
  ]);
  return (
    <ol ref={list} className={classes.entries}>
      {items.map((item, index) => (
        <Entry
          key={item.event.number}
          item={item}
          isFirst={item.commandStart !== items[index - 1]?.commandStart}
          at={at}
          isCurrent={item.event.number === current}
        />
      ))}
    </ol>
  );
}

export function Timeline(): ReactNode {
  const [{ show = 'main', element: elementId }, go, id] = [useView(), useGo(), useId()];
  const name = `timeline ${show} ${elementId ?? ''}`;
  return (
    <section aria-labelledby={id}>
      <div className={classes.bar}>
        <h2 id={id}>{t('title')}</h2>
        <select
          aria-label={t('show')}
          value={show}
          onChange={({ target }) => go({ show: SHOWS.find((one) => one === target.value && one !== 'main') })}
        >
          {SHOWS.map((one) => (
            <option key={one} value={one}>
              {t(`show.${one}`)}
            </option>
          ))}
        </select>
      </div>
      <div className={page.scroller}>
        <ExcerptList
          key={name}
          name={name}
          read={(key, around, signal) =>
            api('getInstanceTimeline', { id: key, query: { around, show, elementId }, signal })
          }
          numberOf={({ event }) => event.number}
          empty={<Empty compact title={t('none')} hint={t('noneHint')} />}
        >
          {(items) => <Entries items={items} />}
        </ExcerptList>
      </div>
    </section>
  );
}
