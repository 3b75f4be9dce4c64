import { ActionIcon, Text, Tooltip } from '@mantine/core';
import type { EvaluatedDecision } from '@millrace/dmn';
import { History } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { formatList, formatValue } from '../../../../shared/i18n/format.ts';
import { t } from '../messages.ts';
import { useShownRun } from '../run-context.ts';
import type { Chapter, Happening, Names } from '../snapshot.ts';
import classes from '../try.module.css';
import { detailOf, moveInWords, quotedList, withNames } from '../words.ts';

function Decision({ decision }: { decision: EvaluatedDecision }): ReactNode {
  const { name, result, inputs, matchedRules, warnings = [] } = decision;
  const rules = t('rules', {
    count: matchedRules.length,
    numbers: formatList(matchedRules.map(({ number }) => String(number))),
    inputs: formatList(inputs.map(({ label, value }) => t('withValue', { name: label, value: formatValue(value) }))),
  });
  return (
    <li>
      {t('did.decided', { name, result: formatValue(result) })}
      <div className={classes.aside}>{[inputs.length > 0 ? rules : '', ...warnings].join(' ')}</div>
    </li>
  );
}

function Happened({ happening, names }: { happening: Happening; names: Names }): ReactNode {
  if (happening.kind === 'decided') {
    return happening.decisions.map((decision, at) => <Decision key={at} decision={decision} />);
  }
  if (happening.kind === 'tested') {
    return (
      <li>
        {t('did.tested', { name: happening.name, count: happening.taken.length, paths: quotedList(happening.taken) })}
        {happening.conditions.map(({ condition, result }, at) => (
          <div key={at} className={classes.aside}>
            <code>{condition}</code> {t('condition', { result: result === true })}
          </div>
        ))}
      </li>
    );
  }
  const message = 'message' in happening ? withNames(happening.message, names) : '';
  return <li data-kind={happening.kind}>{t(`did.${happening.kind}`, { ...happening, message })}</li>;
}

function Consequences({
  chapter: { move, happenings, omitted },
  names,
}: {
  chapter: Chapter;
  names: Names;
}): ReactNode {
  const isSent = move?.kind === 'publish' || move?.kind === 'broadcast';
  if (happenings.length === 0) return isSent && <div className={classes.aside}>{t('unheard')}</div>;
  const lines = happenings.map((happening, at) => <Happened key={at} happening={happening} names={names} />);
  const gap = omitted > 0 && <li key="gap">{t('omitted', { count: omitted })}</li>;
  return <ul>{gap ? lines.toSpliced(lines.length / 2, 0, gap) : lines}</ul>;
}

/** Each move, and what the engine made of it: the paths and rules that it chose, and what it undid. */
export function Story(): ReactNode {
  const { snapshot, goTo } = useShownRun();
  const { chapters, names, played } = snapshot;
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    list.current?.scrollTo({ top: list.current.scrollHeight });
  }, [played]);
  return (
    <section className={classes.watched} aria-label={t('story')}>
      <h2>{t('story')}</h2>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, also by keyboard */}
      <div ref={list} role="log" tabIndex={0} aria-label={t('story')} className={classes.scrolling}>
        {chapters.length === 0 && (
          <Text size="sm" c="dimmed">
            {t('noStory')}
          </Text>
        )}
        {chapters.map((chapter, index) => {
          const { move } = chapter;
          const number = played - (chapters.length - 1 - index);
          return (
            <div key={number} className={classes.chapter}>
              <span className={classes.number}>{move && number}</span>
              <div>
                {move && <strong>{moveInWords(move, names)}</strong>}
                {move && <div className={classes.aside}>{detailOf(move)}</div>}
                <Consequences chapter={chapter} names={names} />
              </div>
              {move && number < played && (
                <Tooltip label={t('backTo', { number })}>
                  <ActionIcon
                    size="sm"
                    variant="subtle"
                    color="gray"
                    aria-label={t('backTo', { number })}
                    onClick={() => goTo(number)}
                  >
                    <History size={14} aria-hidden />
                  </ActionIcon>
                </Tooltip>
              )}
            </div>
          );
        })}
      </div>
    </section>
  );
}
