import { Button } from '@mantine/core';
import { CircleCheck, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty } from '../../../shared/ui/states.tsx';
import { COUNTED_VIEWS, countOf, useCounts } from '../counts.ts';
import { t } from '../messages.ts';
import { usePlace, useViews } from '../place.ts';
import { isNarrowed } from '../selection.ts';

export function EmptyList(): ReactNode {
  const { selection, select } = usePlace();
  const { data: counts } = useCounts();
  const views = useViews();
  const { view, sort } = selection;

  if (isNarrowed(selection)) {
    const clear = (
      <Button variant="default" size="xs" onClick={() => select({ view, sort })}>
        {t('clearFilters')}
      </Button>
    );
    return <Empty icon={SearchX} title={t('noMatch')} hint={t('noMatchHint')} action={clear} />;
  }
  const other = COUNTED_VIEWS.find((each) => each !== view && views.includes(each) && countOf(counts, each) > 0);
  const goOn = other && (
    <Button variant="default" size="xs" onClick={() => select({ view: other })}>
      {t('goOnWith', { view: t(`view.${other}`) })}
    </Button>
  );
  return <Empty icon={CircleCheck} title={t(`empty.${view}`)} hint={t(`emptyHint.${view}`)} action={goOn} />;
}
