import { Button } from '@mantine/core';
import type { InstanceMoment, VariableChange, VariableScope } from '@millrace/api';
import { useState, type ReactNode } from 'react';
import { Empty, Loaded } from '../../../../shared/ui/states.tsx';
import { api, useMoment } from '../api.ts';
import { ExcerptList } from '../excerpt.tsx';
import page from '../instance.module.css';
import { t } from '../messages.ts';
import { Iteration, Literal, ViewLink } from '../parts.tsx';
import { useInstance, useNamesAt, useView } from '../view.ts';
import classes from './panels.module.css';
import { SetBy } from './setter.tsx';

const Name = ({ name }: { name: string }): ReactNode => (
  <ViewLink change={{ tab: 'variables', variable: name }} title={t('historyOf', { name })}>
    {name}
  </ViewLink>
);

function Scope({ scope, version }: { scope: VariableScope; version: number }): ReactNode {
  const name = useNamesAt(version)(scope.elementId);
  const own = scope.isCopy ? t('copyScope', { name }) : name;
  return (
    <>
      <div className={classes.heading}>
        <h2>
          {scope.id === 0 ? t('processScope') : own}
          <Iteration of={scope.iteration} />
        </h2>
      </div>
      {scope.variables.length === 0 && <p className={classes.remark}>{t('noVariables')}</p>}
      <ul className={classes.list}>
        {scope.variables.map(({ name: variable, setBy, ...literal }) => (
          <li key={variable} className={classes.variable}>
            <div>
              <Name name={variable} />
            </div>
            <div>
              <Literal {...literal} />
              {setBy && <SetBy setter={setBy} />}
            </div>
          </li>
        ))}
      </ul>
    </>
  );
}

function Scopes({ moment: { scopes, scopeCount, variableNames, version } }: { moment: InstanceMoment }): ReactNode {
  const held = new Set(scopes.flatMap(({ variables }) => variables.map(({ name }) => name)));
  const others = variableNames.filter((name) => !held.has(name));
  return (
    <>
      {scopes.map((scope) => (
        <Scope key={scope.id} scope={scope} version={version} />
      ))}
      {scopeCount > scopes.length && (
        <p className={classes.remark}>{t('narrow', { listed: scopes.length, count: scopeCount })}</p>
      )}
      {others.length > 0 && (
        <>
          <div className={classes.heading}>
            <h2>{t('otherVariables')}</h2>
          </div>
          <div className={classes.names}>
            {others.map((name) => (
              <Name key={name} name={name} />
            ))}
          </div>
        </>
      )}
    </>
  );
}

function WholeScopes(): ReactNode {
  const [{ executionId }, { event, element }] = [useInstance(), useView()];
  return (
    <Loaded query={useMoment(executionId, { event, elementId: element, values: 'whole' })} compact>
      {(moment) => <Scopes moment={moment} />}
    </Loaded>
  );
}

function Change({ change: { scope, setBy, ...literal } }: { change: VariableChange }): ReactNode {
  const [nameOf, { event = setBy.event }] = [useNamesAt(setBy.version), useView()];
  return (
    <li data-ahead={setBy.event > event || undefined}>
      <div>
        <Literal {...literal} />
        {scope.id !== 0 && <span className={page.quiet}> {t('inScope', { name: nameOf(scope.elementId) })}</span>}
        <Iteration of={scope.iteration} />
        <SetBy setter={setBy} />
      </div>
    </li>
  );
}

function History({ name }: { name: string }): ReactNode {
  return (
    <>
      <div className={classes.heading}>
        <h2>{t('historyOf', { name })}</h2>
        <ViewLink change={{ tab: 'variables', variable: undefined }}>{t('allVariables')}</ViewLink>
      </div>
      <ExcerptList
        name={`variable ${name}`}
        read={(id, around, signal) => api('getVariableHistory', { id, query: { name, around }, signal })}
        numberOf={({ setBy }) => setBy.event}
        empty={<Empty compact title={t('neverSet')} hint={t('neverSetHint')} />}
      >
        {(changes) => (
          <ol className={classes.list}>
            {changes.map((change) => (
              <Change key={change.setBy.event} change={change} />
            ))}
          </ol>
        )}
      </ExcerptList>
    </>
  );
}

export function Variables({ moment }: { moment: InstanceMoment }): ReactNode {
  const { variable } = useView();
  const [isWhole, setWhole] = useState(false);
  if (variable !== undefined) return <History name={variable} />;
  if (isWhole) return <WholeScopes />;
  return (
    <>
      <Scopes moment={moment} />
      {moment.scopes.some(({ variables }) => variables.some(({ abridged }) => abridged)) && (
        <div className={page.more}>
          <Button size="compact-xs" variant="default" onClick={() => setWhole(true)}>
            {t('showWhole')}
          </Button>
        </div>
      )}
    </>
  );
}
