import { Anchor } from '@mantine/core';
import type { Operation } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import { useId, type ReactNode } from 'react';
import { Decision, PendingTrials, Proposal } from '../../../shared/operations/index.ts';
import { operationTitle } from '../../../shared/operations/titles.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import classes from '../item/item.module.css';
import { Obstacle, TopBar, useFocusedHeading, type Onward } from '../item/layout.tsx';
import { useFinish } from '../item/use-finish.ts';
import { t } from '../messages.ts';

interface OperationViewProps {
  itemKey: string;
  operation: Operation;
  onward: Onward;
}

function whyOver({ log, status }: Operation): string {
  const name = log.find(({ move }) => move !== 'propose')?.by.name;
  return name === undefined ? t('operationUnasked') : t('operationDecided', { status, name });
}

/** A bulk operation that waits for a second person. */
export function OperationView({ itemKey, operation, onward }: OperationViewProps): ReactNode {
  const { id, action, total, proposedBy, proposedAt, status } = operation;
  const [headingId, heading, finish] = [useId(), useFocusedHeading(), useFinish(itemKey, onward)];
  return (
    <article className={classes.item} aria-labelledby={headingId}>
      <TopBar caption={t('operationCaption', { id })} />
      <div className={classes.scroller}>
        <div className={classes.body}>
          <div>
            <h2 id={headingId} ref={heading} tabIndex={-1} className={classes.title}>
              {operationTitle(action.type, total)}
            </h2>
            <div className={classes.byline}>
              <span>{t('proposedBy', { name: proposedBy.name })}</span>
              <RelativeTime time={proposedAt} />
            </div>
          </div>
          <Proposal operation={operation}>
            <Anchor renderRoot={(props) => <Link {...props} to="/cockpit/operations/$id" params={{ id }} />} size="sm">
              {t('seeOperation')}
            </Anchor>
          </Proposal>
          {status === 'proposed' && <PendingTrials operation={operation} />}
        </div>
      </div>
      <div className={classes.footer}>
        {status === 'proposed' ? (
          <Decision operation={operation} onDecided={finish} />
        ) : (
          <Obstacle reason={whyOver(operation)} onward={onward} />
        )}
      </div>
    </article>
  );
}
