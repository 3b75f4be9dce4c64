import { Badge } from '@mantine/core';
import type { InstanceChoice, ValueRead } from '@millrace/api';
import type { ReactNode } from 'react';
import { formatList } from '../../../../shared/i18n/format.ts';
import { RelativeTime } from '../../../../shared/ui/relative-time.tsx';
import { Empty } from '../../../../shared/ui/states.tsx';
import { useDiagram } from '../../diagram/index.ts';
import { api } from '../api.ts';
import { ExcerptList } from '../excerpt.tsx';
import page from '../instance.module.css';
import { t } from '../messages.ts';
import { EventLink, Fact, Iteration, Literal, ViewLink } from '../parts.tsx';
import { useInstance, useNamesAt, useView } from '../view.ts';
import classes from './panels.module.css';
import { SetBy } from './setter.tsx';
import { destinationOf, verdictOf, type Routing } from './verdict.ts';

const PAGE = 20;

function Reads({ reads }: { reads: ValueRead[] }): ReactNode {
  if (reads.length === 0) return null;
  return (
    <ul className={classes.reads} aria-label={t('read')}>
      {reads.map(({ path, missing, setBy, ...literal }, index) => (
        <li key={index}>
          <ViewLink change={{ tab: 'variables', variable: path[0] }} title={t('historyOf', { name: path[0] })}>
            {path.join('.')}
          </ViewLink>{' '}
          {t(missing ? 'wasMissing' : 'was')} {!missing && <Literal {...literal} />}
          {setBy && <SetBy setter={setBy} />}
        </li>
      ))}
    </ul>
  );
}

function Branches({ choice }: { choice: Routing }): ReactNode {
  const { version, branches, arrivedBy } = choice;
  const nameOf = useNamesAt(version);
  const { data: diagram } = useDiagram({ processId: useInstance().workflowType, version });
  const labelOf = (flowId: string, targetId: string): string => {
    const name = diagram?.elements.find(({ id }) => id === flowId)?.name;
    return t(name ? 'branch' : 'unnamedBranch', {
      name,
      target: nameOf(destinationOf(diagram?.elements ?? [], targetId)),
    });
  };
  return (
    <>
      {arrivedBy.length > 1 && <p>{t('arrivedBy', { flows: formatList(arrivedBy.map(nameOf)) })}</p>}
      <ul className={classes.branches}>
        {branches.map((branch) => (
          <li key={branch.flowId} data-taken={branch.taken || undefined}>
            <div className={classes.head}>
              <Badge color={branch.taken ? 'green' : 'gray'}>{t(branch.taken ? 'taken' : 'notTaken')}</Badge>
              <span>{labelOf(branch.flowId, branch.targetId)}</span>
              <span className={page.quiet}>{t(`verdict.${verdictOf(choice, branch)}`)}</span>
            </div>
            {branch.condition !== undefined && <code className={page.code}>{branch.condition}</code>}
            <Reads reads={branch.reads} />
          </li>
        ))}
      </ul>
    </>
  );
}

function Decisions({ choice }: { choice: Extract<InstanceChoice, { kind: 'decision' }> }): ReactNode {
  return (
    <>
      <ul className={classes.branches}>
        {choice.trace.map(({ name, inputs, matchedRules, result, warnings = [] }, index) => (
          <li key={index} data-taken>
            <p>{t('decision', { name })}</p>
            <dl className={page.facts}>
              {inputs.map(({ label, value }, at) => (
                <Fact key={at} label={label}>
                  <Literal value={value} />
                </Fact>
              ))}
            </dl>
            {matchedRules.map(({ number, outputs }) => (
              <div key={number}>
                <strong>{t('rule', { number })}</strong> {matchedRules.length > 1 && <Literal value={outputs} />}
              </div>
            ))}
            {inputs.length > 0 && matchedRules.length === 0 && <strong>{t('noRule')}</strong>}
            <dl className={page.facts}>
              <Fact label={t('result')}>
                <Literal value={result} abridged={choice.abridged} />
              </Fact>
            </dl>
            {warnings.map((warning, at) => (
              <p key={at} className={page.warning}>
                {warning}
              </p>
            ))}
          </li>
        ))}
      </ul>
      <Reads reads={choice.reads} />
      <p className={page.quiet}>{t('decisionVersion', { id: choice.decisionId, version: choice.decisionVersion })}</p>
    </>
  );
}

function Choice({ choice }: { choice: InstanceChoice }): ReactNode {
  const { elementId, iteration, at, event, failure } = choice;
  const [nameOf, view] = [useNamesAt(choice.version), useView()];
  return (
    <li data-ahead={event > (view.event ?? event) || undefined}>
      <div className={classes.head}>
        <h2>
          {nameOf(elementId)}
          <Iteration of={iteration} />
        </h2>
        <span className={classes.aside}>
          <RelativeTime time={at} /> · <EventLink event={event} />
        </span>
      </div>
      {failure !== undefined && <p className={classes.danger}>{t('parkedBy', { message: failure })}</p>}
      {choice.kind === 'decision' ? <Decisions choice={choice} /> : <Branches choice={choice} />}
    </li>
  );
}

/** Each visit to a gateway or a decision: what it read, who had set that, and what followed. */
export function Choices(): ReactNode {
  const { element: elementId } = useView();
  return (
    <ExcerptList
      name={`choices ${elementId ?? ''}`}
      read={(id, around, signal) =>
        api('getInstanceChoices', { id, query: { around, elementId, limit: PAGE }, signal })
      }
      numberOf={({ event }) => event}
      empty={<Empty compact title={t(elementId ? 'noChoicesHere' : 'noChoices')} hint={t('noChoicesHint')} />}
    >
      {(choices) => (
        <ol className={classes.list}>
          {choices.map((choice) => (
            <Choice key={choice.event} choice={choice} />
          ))}
        </ol>
      )}
    </ExcerptList>
  );
}
