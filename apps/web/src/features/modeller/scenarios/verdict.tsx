import { Button } from '@mantine/core';
import { CircleAlert, CircleCheck, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty, Loading } from '../../../shared/ui/states.tsx';
import { withNames } from '../try/words.ts';
import type { ScenarioCheck } from './check.ts';
import { t } from './messages.ts';
import classes from './scenarios.module.css';
import type { Checks } from './use-checks.ts';
import { failureInWords } from './words.ts';

export function VerdictIcon({ passed }: { passed: boolean }): ReactNode {
  const Icon = passed ? CircleCheck : CircleX;
  const name = t(passed ? 'passes' : 'fails');
  return <Icon size={16} className={classes.verdict} data-passed={passed} aria-label={name} aria-hidden={false} />;
}

export function Failure({ check: { failure, scenario, names } }: { check: ScenarioCheck }): ReactNode {
  if (!failure) return null;
  const { line, message, step } = failure;
  const lines = scenario
    ? failureInWords(failure, step && scenario.steps[step.number - 1], names)
    : [line === undefined ? message : t('atLine', { line, message })];
  return (
    <ul className={classes.failure}>
      {lines.map((text, at) => (
        <li key={at}>{text}</li>
      ))}
    </ul>
  );
}

export function Warnings({ check: { warnings, names } }: { check: ScenarioCheck }): ReactNode {
  return warnings.map(({ line, message }, at) => (
    <p key={at} className={classes.warning}>
      {t('atLine', { line, message: withNames(message, names) })}
    </p>
  ));
}

export function Unchecked({ checks: { failure, retry } }: { checks: Checks }): ReactNode {
  if (failure === undefined) return <Loading />;
  const action = (
    <Button size="xs" variant="default" onClick={retry}>
      {t('tryAgain')}
    </Button>
  );
  return <Empty role="alert" icon={CircleAlert} title={failure} action={action} />;
}
