import { ActionIcon, Button, Text } from '@mantine/core';
import type { Column, InboxItem } from '@millrace/api';
import { ArrowLeft, ArrowRight, type LucideIcon } from 'lucide-react';
import { useEffect, useId, useRef, type ReactNode, type RefObject } from 'react';
import { Attachments, Comments, Diagram, Timeline } from '../../../shared/case/index.ts';
import { columnWords } from '../../../shared/forms/plain-words.ts';
import { Value } from '../../../shared/forms/value.tsx';
import { Copyable } from '../../../shared/ui/copyable.tsx';
import { t } from '../messages.ts';
import { usePlace } from '../place.ts';
import { titleOf } from '../words.ts';
import classes from './item.module.css';

/** How to get from the open item to the next. */
export interface Onward {
  hasNext: boolean;
  skip: () => void;
  /** The item has been dealt with. */
  finish: () => void;
}

export function TopBar({ caption, children }: { caption?: string; children?: ReactNode }): ReactNode {
  const { open } = usePlace();
  return (
    <div className={classes.topBar}>
      <ActionIcon
        variant="subtle"
        color="gray"
        size={32}
        aria-label={t('backToList')}
        title={t('backToList')}
        onClick={() => open(undefined)}
      >
        <ArrowLeft size={16} aria-hidden />
      </ActionIcon>
      <Text size="sm" c="dimmed" flex={1} truncate>
        {caption}
      </Text>
      {children}
    </div>
  );
}

interface ItemLayoutProps {
  item: InboxItem;
  actions?: ReactNode;
  /** The line under the title. */
  byline: ReactNode;
  /** Stays in view at the bottom. */
  footer?: ReactNode;
  isClosed: boolean;
  children: ReactNode;
}

export function useFocusedHeading(): RefObject<HTMLHeadingElement | null> {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    // Someone may have begun to type in the search box, or opened a dialog, while this was loading.
    if (!document.activeElement?.closest('[type=search], [role=dialog], [role=menu]')) heading.current?.focus();
  }, []);
  return heading;
}

/** What a task and a parked instance have in common. */
export function ItemLayout({ item, actions, byline, footer, isClosed, children }: ItemLayoutProps): ReactNode {
  const [headingId, heading] = [useId(), useFocusedHeading()];
  return (
    <article className={classes.item} aria-labelledby={headingId}>
      <TopBar caption={item.processName}>{actions}</TopBar>
      <div className={classes.scroller}>
        <div className={classes.body}>
          <div>
            <h2 id={headingId} ref={heading} tabIndex={-1} className={classes.title}>
              {titleOf(item)}
            </h2>
            <div className={classes.byline}>{byline}</div>
          </div>
          {children}
          <div className={classes.pair}>
            <Section title={t('attachments')}>
              <Attachments itemKey={item.key} readOnly={isClosed} />
            </Section>
            <Section title={t('comments')}>
              <Comments itemKey={item.key} readOnly={isClosed} />
            </Section>
          </div>
          <Section title={t('diagram')}>
            <Diagram itemKey={item.key} />
          </Section>
          <Section title={t('timeline')}>
            <Timeline itemKey={item.key} />
          </Section>
          <details className={classes.keys}>
            <summary>{t('keys')}</summary>
            <dl className={classes.facts}>
              <Fact name={t('workflowId')}>
                <Copyable value={item.workflowId} what={t('workflowId')} />
              </Fact>
              <Fact name={t(`key.${item.kind}`)}>
                <Copyable value={item.key} what={t(`key.${item.kind}`)} />
              </Fact>
            </dl>
          </details>
        </div>
      </div>
      {footer && <div className={classes.footer}>{footer}</div>}
    </article>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const id = useId();
  return (
    <section className={classes.section} aria-labelledby={id}>
      <h3 id={id}>{title}</h3>
      {children}
    </section>
  );
}

function Fact({ name, isWide, children }: { name: string; isWide?: boolean; children: ReactNode }): ReactNode {
  return (
    <div data-wide={isWide || undefined}>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

const isLong = ({ value }: Column): boolean =>
  typeof value === 'string' ? value.length > 40 : typeof value === 'object' && value !== null;

export function Facts({ facts }: { facts: Column[] }): ReactNode {
  if (facts.length === 0) return null;
  return (
    <section aria-label={t('summary')}>
      <dl className={classes.facts}>
        {facts.map((fact, index) => (
          <Fact key={index} name={fact.name} isWide={isLong(fact)}>
            {fact.currency ? columnWords(fact) : <Value value={fact.value} name={fact.name.toLowerCase()} />}
          </Fact>
        ))}
      </dl>
    </section>
  );
}

interface NoticeProps {
  icon: LucideIcon;
  tone?: 'warning';
  title: string;
  children?: ReactNode;
}

export function Notice({ icon: Icon, tone, title, children }: NoticeProps): ReactNode {
  return (
    <div className={classes.notice} data-tone={tone}>
      <Icon size={16} aria-hidden />
      <strong>{title}</strong>
      {children && <div>{children}</div>}
    </div>
  );
}

/** In place of the buttons, when there is nothing for this person to decide. */
export function Obstacle({ reason, onward }: { reason: string; onward: Onward }): ReactNode {
  return (
    <div className={classes.decision}>
      <Text size="sm" fw={500} flex="1 1 14rem" role="alert">
        {reason}
      </Text>
      <Button variant="default" rightSection={<ArrowRight size={14} aria-hidden />} onClick={onward.skip}>
        {t(onward.hasNext ? 'openNext' : 'backToList')}
      </Button>
    </div>
  );
}
