import { ActionIcon, NativeSelect } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { ArrowLeftRight } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { formatDateTime } from '../../../shared/i18n/format.ts';
import { Failed, Loading } from '../../../shared/ui/states.tsx';
import { definitionsIn, namedLike, readDeployed } from '../deploy/deployed.ts';
import { useFiles, usePlace, useWorkspace } from '../workspace/context.ts';
import { Difference } from '../workspace/difference.tsx';
import { kindOf, type NamedContent } from '../workspace/files.ts';
import { t } from './messages.ts';
import { labelOf, useVersion, useVersions } from './use-versions.ts';
import classes from './versions.module.css';

type Files = readonly NamedContent[];

interface Sides {
  /** Nothing until both are loaded. */
  files?: [before: Files, after: Files];
  failed?: { error: unknown; refetch: () => unknown };
}

const isVersion = (side: string): boolean => side !== 'draft' && side !== 'deployed';

/** `deployed` means the latest versions of what the other side defines. Scenarios are never deployed, so they stay out. */
function useSides(before: string, after: string): Sides {
  const { id } = useWorkspace();
  const draft = useFiles();
  const first = useVersion(isVersion(before) ? before : undefined);
  const second = useVersion(isVersion(after) ? after : undefined);
  const [one, other] = [isVersion(before) ? first.data?.files : draft, isVersion(after) ? second.data?.files : draft];
  const needsDeployed = before === 'deployed' || after === 'deployed';
  const counterpart = before === 'deployed' ? other : one;
  const wanted = definitionsIn(counterpart ?? []);
  const deployed = useQuery({
    queryKey: ['modeller', id, 'deployed', wanted],
    queryFn: () => readDeployed(wanted),
    enabled: needsDeployed && counterpart !== undefined,
  });
  const files = useMemo((): Sides['files'] => {
    if (!one || !other || !counterpart) return undefined;
    if (!needsDeployed) return [one, other];
    if (!deployed.data) return undefined;
    const theirs = namedLike(deployed.data, counterpart);
    const ours = counterpart.filter(({ name }) => kindOf(name) !== 'scenario');
    return [before === 'deployed' ? theirs : ours, after === 'deployed' ? theirs : ours];
  }, [before, after, one, other, counterpart, needsDeployed, deployed.data]);
  return { files, failed: [first, second, deployed].find(({ error }) => error) };
}

/** Any two of the draft, what is deployed, and the versions. */
export function CompareView(): ReactNode {
  const [{ before = 'deployed', after = 'draft' }, setPlace] = usePlace();
  const { data: versions } = useVersions();
  const { files, failed } = useSides(before, after);
  const choices = [
    { value: 'draft', label: t('draft'), short: t('draft') },
    { value: 'deployed', label: t('deployed'), short: t('deployed') },
    ...(versions ?? []).map((version) => ({
      value: version.id,
      label: t('labelAt', { label: labelOf(version), time: formatDateTime(version.at) }),
      short: labelOf(version),
    })),
  ];
  const choiceOf = (value: string): (typeof choices)[number] =>
    choices.find((choice) => choice.value === value) ?? { value, label: versions ? t('unknown') : '', short: '' };
  const select = (side: 'before' | 'after', value: string): ReactNode => (
    <NativeSelect
      size="xs"
      className={classes.side}
      label={t(side)}
      value={value}
      data={[...new Set([...choices, choiceOf(value)])].map((choice) => ({ value: choice.value, label: choice.label }))}
      onChange={(event) => setPlace({ before, after, [side]: event.target.value })}
    />
  );
  return (
    <>
      <div className={classes.sides}>
        {select('before', before)}
        <ActionIcon
          variant="subtle"
          color="gray"
          aria-label={t('swap')}
          title={t('swap')}
          onClick={() => setPlace({ before: after, after: before })}
        >
          <ArrowLeftRight size={15} aria-hidden />
        </ActionIcon>
        {select('after', after)}
      </div>
      {files ? (
        <Difference
          key={`${before} ${after}`}
          before={files[0]}
          after={files[1]}
          beforeLabel={choiceOf(before).short}
          afterLabel={choiceOf(after).short}
        />
      ) : failed ? (
        <Failed compact error={failed.error} retry={failed.refetch} />
      ) : (
        <Loading />
      )}
    </>
  );
}
