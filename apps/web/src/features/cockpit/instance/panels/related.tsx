import type { InstanceChild } from '@millrace/api';
import type { ReactNode } from 'react';
import { RelativeTime } from '../../../../shared/ui/relative-time.tsx';
import { api } from '../api.ts';
import { ExcerptList } from '../excerpt.tsx';
import page from '../instance.module.css';
import { t } from '../messages.ts';
import { InstanceLink, Iteration } from '../parts.tsx';
import { Standing } from '../standing.tsx';
import { useInstance, useNamesAt, useView } from '../view.ts';
import classes from './panels.module.css';

const Heading = ({ children }: { children: string }): ReactNode => (
  <div className={classes.heading}>
    <h2>{children}</h2>
  </div>
);

function Child({ child: { run, workflowId, elementId, iteration, at, version } }: { child: InstanceChild }): ReactNode {
  const nameOf = useNamesAt(version);
  return (
    <li>
      <div className={classes.head}>
        {run ? <InstanceLink to={run}>{workflowId}</InstanceLink> : workflowId}
        {run ? <Standing run={run} /> : <span className={page.quiet}>{t('notStarted')}</span>}
        <span className={page.quiet}>
          {nameOf(elementId)}
          <Iteration of={iteration} />
        </span>
        <RelativeTime className={classes.aside} time={at} />
      </div>
    </li>
  );
}

/** Its parent, its children and the other runs of its workflow, as they are now. */
export function Related(): ReactNode {
  const [{ parent, runs, executionId }, { element: elementId }] = [useInstance(), useView()];
  return (
    <>
      {parent && (
        <>
          <Heading>{t('parent')}</Heading>
          <p className={classes.remark}>
            <InstanceLink to={parent}>{parent.workflowId}</InstanceLink>
          </p>
        </>
      )}
      <Heading>{t('children')}</Heading>
      <ExcerptList
        name={`children ${elementId ?? ''}`}
        read={(id, around, signal) => api('getInstanceChildren', { id, query: { around, elementId }, signal })}
        numberOf={({ event }) => event}
        empty={<p className={classes.remark}>{t('noChildren')}</p>}
      >
        {(children) => (
          <ol className={classes.list}>
            {children.map((child) => (
              <Child key={child.event} child={child} />
            ))}
          </ol>
        )}
      </ExcerptList>
      <Heading>{t('runs')}</Heading>
      <ol className={classes.list}>
        {runs.map((run) => (
          <li key={run.executionId}>
            <div className={classes.head}>
              {run.executionId === executionId ? (
                t('thisRun', { run: run.run })
              ) : (
                <InstanceLink to={run}>{t('run', { run: run.run })}</InstanceLink>
              )}
              <Standing run={run} />
              <span className={page.quiet}>{t('version', { version: run.version })}</span>
              <RelativeTime className={classes.aside} time={run.startTime} />
            </div>
          </li>
        ))}
      </ol>
    </>
  );
}
