import { NativeSelect, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Value } from '../../../../shared/forms/index.ts';
import { t } from '../messages.ts';
import { useShownRun } from '../run-context.ts';
import type { InstanceShot } from '../snapshot.ts';
import classes from '../try.module.css';

/** Text that reads like another kind of value, and that no condition would take for one. */
const MISTAKABLE = /^(?:-?\d+(?:[.,]\d+)?|true|false|yes|no)$/i;

function labelOf({ name, number, status, wasCompensated }: InstanceShot): string {
  return t('instanceLabel', {
    name: number > 1 ? t('numbered', { name, number }) : name,
    status: status === 'completed' && wasCompensated ? 'compensated' : status,
  });
}

/** By the names that formulas use, unlike in the inbox. */
export function Variables({ instance, choose }: { instance?: InstanceShot; choose: (key: string) => void }): ReactNode {
  const { instances } = useShownRun().snapshot;
  const entries = Object.entries(instance?.variables ?? {});
  return (
    <section className={classes.watched} aria-label={t('variables')}>
      <h2>{t('variables')}</h2>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, also by keyboard */}
      <div tabIndex={0} className={classes.scrolling}>
        {instances.length > 1 && (
          <NativeSelect
            size="xs"
            mb="xs"
            aria-label={t('instance')}
            value={instance?.key}
            onChange={(event) => choose(event.target.value)}
            data={instances.map((each) => ({ value: each.key, label: labelOf(each) }))}
          />
        )}
        {entries.length === 0 && (
          <Text size="sm" c="dimmed">
            {t('noVariables')}
          </Text>
        )}
        <dl className={classes.variables}>
          {entries.map(([name, value]) => (
            <div key={name} data-nested={(typeof value === 'object' && value !== null) || undefined}>
              <dt>
                <code>{name}</code> {instance?.changed.includes(name) && <mark>{t('changed')}</mark>}
              </dt>
              <dd>
                <Value value={value} name={name} />
                {typeof value === 'string' && MISTAKABLE.test(value) && (
                  <span className={classes.aside}> {t('isText')}</span>
                )}
              </dd>
            </div>
          ))}
        </dl>
      </div>
    </section>
  );
}
