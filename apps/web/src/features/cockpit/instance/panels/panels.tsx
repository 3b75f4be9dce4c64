import type { InstanceMoment } from '@millrace/api';
import { useState, type ComponentType, type ReactNode } from 'react';
import { formatNumber } from '../../../../shared/i18n/format.ts';
import { TabLinks } from '../../../../shared/ui/tabs.tsx';
import page from '../instance.module.css';
import { t } from '../messages.ts';
import { ViewLink } from '../parts.tsx';
import { TABS, useInstance, useView, type Tab } from '../view.ts';
import { Choices } from './choices.tsx';
import { Effects } from './effects.tsx';
import { Related } from './related.tsx';
import { Variables } from './variables.tsx';
import { Waits } from './waits.tsx';

const PANELS: Record<Tab, ComponentType<{ moment: InstanceMoment }>> = {
  waits: Waits,
  why: Choices,
  variables: Variables,
  effects: Effects,
  related: Related,
};

export function Panels({ moment }: { moment: InstanceMoment }): ReactNode {
  const [{ status }, view] = [useInstance(), useView()];
  // Chosen once, so that neither the slider nor the instance's end changes it under the reader.
  const [first] = useState<Tab>(() => {
    if (status === 'running') return 'waits';
    return moment.path.some(({ choices }) => choices > 0) ? 'why' : 'variables';
  });
  const { tab = first } = view;
  const counts: Partial<Record<Tab, number>> = { waits: moment.waitCount };
  const Panel = PANELS[tab];
  return (
    <section aria-label={t(`tab.${tab}`)}>
      <TabLinks label={t('details')}>
        {TABS.map((name) => (
          <ViewLink key={name} change={{ tab: name, variable: undefined }} className="" isCurrent={name === tab}>
            {t(`tab.${name}`)} {counts[name] ? <span className={page.quiet}>{formatNumber(counts[name])}</span> : null}
          </ViewLink>
        ))}
      </TabLinks>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it */}
      <div key={JSON.stringify([tab, view.variable, view.element])} className={page.scroller} tabIndex={0}>
        <Panel moment={moment} />
      </div>
    </section>
  );
}
