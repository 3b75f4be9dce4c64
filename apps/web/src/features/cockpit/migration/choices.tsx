import { NativeSelect } from '@mantine/core';
import type { ProcessReleases } from '@millrace/api';
import { useState, type ReactNode } from 'react';
import { FilterInput } from '../search/filter-input.tsx';
import { useAddress, useNarrowing } from './api.ts';
import { t } from './messages.ts';
import classes from './migration.module.css';

interface ChoicesProps {
  releases: ProcessReleases;
  from: number;
  to: number;
}

function Narrowing({ filter, submit }: { filter: string; submit: (filter?: string) => void }): ReactNode {
  const [typed, setTyped] = useState(filter);
  const [before, setBefore] = useState(filter);
  if (filter !== before) {
    setBefore(filter);
    setTyped(filter);
  }
  const { error } = useNarrowing(filter || undefined);
  const apply = (): void => {
    if (typed.trim() !== filter) submit(typed.trim() || undefined);
  };
  return (
    <FilterInput
      size="xs"
      className={classes.narrowing}
      label={t('only')}
      placeholder={t('onlyExample')}
      value={typed}
      error={error}
      onChange={setTyped}
      onSubmit={apply}
      onBlur={apply}
    />
  );
}

export function Choices({ releases: { versions }, from, to }: ChoicesProps): ReactNode {
  const [address, go] = useAddress();
  const running = new Map(versions.map((one) => [one.version, one.running]));
  const options = [...new Set([...running.keys(), from, to])].map((version) => {
    const count = running.get(version);
    return { value: String(version), label: t(count ? 'versionRunning' : 'version', { version, count }) };
  });
  const chosen = { from: String(from), to: String(to) };
  // A mapping means nothing between other versions, so a change of version drops it.
  return (
    <div className={classes.choices}>
      {(['from', 'to'] as const).map((end) => (
        <NativeSelect
          key={end}
          size="xs"
          label={t(end)}
          data={options}
          value={chosen[end]}
          onChange={({ currentTarget }) =>
            go({ ...chosen, [end]: currentTarget.value, map: undefined, element: undefined })
          }
        />
      ))}
      <Narrowing filter={address.filter ?? ''} submit={(filter) => go({ filter })} />
    </div>
  );
}
