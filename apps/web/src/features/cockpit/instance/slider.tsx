import { ActionIcon, Button } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import type { InstanceMoment } from '@millrace/api';
import { useNavigate } from '@tanstack/react-router';
import { ChevronLeft, ChevronRight, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useShortcuts } from '../../../shared/keyboard/registry.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import classes from './instance.module.css';
import { MendButton } from './mend-button.tsx';
import { t } from './messages.ts';
import { useGo, useInstance, useNamesAt, useView } from './view.ts';

/** Each stop of the thumb folds the history, and browsers limit how often the address may change. */
const SETTLE_MS = 80;

/** Picks the event after which the page shows the instance. At its end, the page follows the present. */
export function Slider({ moment }: { moment: InstanceMoment }): ReactNode {
  const { events, status } = useInstance();
  const [{ event, element }, go, nameOf] = [useView(), useGo(), useNamesAt(moment.version)];
  /** Where the thumb is until the address has caught up. */
  const [ahead, setAhead] = useState<number>();
  const position = ahead ?? event ?? events;
  const navigate = useNavigate({ from: '/cockpit/instances/$key' });
  const settle = useDebouncedCallback((at: number) => {
    void navigate({
      search: (search) => ({ ...search, event: at < events ? at : undefined }),
      // One step back leads to the present again.
      replace: event !== undefined,
      resetScroll: false,
    }).then(() => setAhead((now) => (now === at ? undefined : now)));
  }, SETTLE_MS);
  const moveTo = (wanted: number): void => {
    const at = Math.min(Math.max(wanted, 1), events);
    setAhead(at);
    settle(at);
  };
  const steps = [
    { keys: '[', label: t('previousEvent'), Icon: ChevronLeft, run: () => moveTo(position - 1) },
    { keys: ']', label: t('nextEvent'), Icon: ChevronRight, run: () => moveTo(position + 1) },
  ];
  useShortcuts(steps.map(({ keys, label, run }) => ({ keys, label, run, group: t('instance') })));
  const words = t('position', { event: position, events });
  return (
    <div className={classes.slider} data-past={event !== undefined || undefined}>
      <div className={classes.track}>
        {steps.map(({ label, Icon, run }) => (
          <ActionIcon key={label} variant="subtle" color="gray" aria-label={label} title={label} onClick={run}>
            <Icon size={16} aria-hidden />
          </ActionIcon>
        ))}
        <input
          type="range"
          min={1}
          max={events}
          value={position}
          aria-label={t('slider')}
          aria-valuetext={words}
          onChange={({ target }) => moveTo(target.valueAsNumber)}
        />
      </div>
      <div className={classes.position}>
        <span>
          {words} · <RelativeTime time={moment.at} />
        </span>
        {event !== undefined && <MendButton action={{ type: 'reset', toEvent: event }}>{t('resetHere')}</MendButton>}
        {event !== undefined && (
          <Button size="compact-xs" variant="default" onClick={() => go({ event: undefined })}>
            {t(status === 'running' ? 'toPresent' : 'toEnd')}
          </Button>
        )}
      </div>
      {element !== undefined && (
        <Button
          size="compact-xs"
          variant="light"
          maw="100%"
          title={t('allElements')}
          rightSection={<X size={12} aria-hidden />}
          onClick={() => go({ element: undefined })}
        >
          {t('only', { name: nameOf(element) })}
        </Button>
      )}
    </div>
  );
}
