import { Text } from '@mantine/core';
import { Cog, Flag, ListChecks, Mail, RadioTower, Shuffle, TriangleAlert, Undo2, User } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatList } from '../../../../shared/i18n/format.ts';
import { Empty } from '../../../../shared/ui/states.tsx';
import { t } from '../messages.ts';
import { useShownRun } from '../run-context.ts';
import type { Offer, Snapshot } from '../snapshot.ts';
import classes from '../try.module.css';
import { lengthInWords, nameIn, quotedList, whichOf } from '../words.ts';
import { Card, type Heading } from './card.tsx';
import { IncidentForm } from './incident.tsx';
import { JobForm } from './job.tsx';
import { audienceOf } from './people.ts';
import { AdHocSteps, AwaitedForm, SetForm } from './sending.tsx';
import { TaskForm } from './task.tsx';
import { TimerRow } from './time.tsx';

type Opening = Exclude<Offer, { kind: 'timer' }>;

function kindOf(offer: Opening): Omit<Heading, 'name'> {
  switch (offer.kind) {
    case 'task':
      return { icon: User, note: t('kind.task', { people: formatList(audienceOf(offer), 'or') }) };
    case 'job': {
      const { isStatus, undoes, attempt, jobType } = offer;
      if (isStatus) return { icon: Cog, note: t('kind.status') };
      return undoes === undefined
        ? { icon: Cog, note: t('kind.job', { type: jobType, attempt }) }
        : { icon: Undo2, note: t('kind.undo', { step: undoes, attempt }) };
    }
    case 'incident':
      return { icon: TriangleAlert, note: t('kind.incident'), isAlarming: true };
    case 'message':
      return { icon: Mail, note: t('kind.message', { name: offer.message }) };
    case 'signal':
      return { icon: RadioTower, note: t('kind.signal', { name: offer.signal }) };
    case 'condition':
      return { icon: ListChecks, note: t('kind.condition', { condition: offer.condition }) };
    case 'adHoc':
      return { icon: Shuffle, note: t('kind.adHoc') };
  }
}

function titleOf(offer: Offer): string {
  const which = 'choice' in offer ? whichOf(offer.choice) : '';
  return which ? t('move.which', { move: offer.name, which }) : offer.name;
}

function formOf(offer: Opening): ReactNode {
  switch (offer.kind) {
    case 'task':
      return <TaskForm task={offer} />;
    case 'job':
      return <JobForm key={offer.attempt} job={offer} />;
    case 'incident':
      return <IncidentForm incident={offer} />;
    case 'message':
    case 'signal':
      return <AwaitedForm offer={offer} />;
    case 'condition':
      return <SetForm target={offer.target} variables={offer.variables} />;
    case 'adHoc':
      return <AdHocSteps offer={offer} />;
  }
}

function Standstill({ snapshot: { instances, sheets, names } }: { snapshot: Snapshot }): ReactNode {
  if (instances.some(({ status }) => status === 'running')) {
    const steps = quotedList(sheets.flatMap(({ tokens }) => [...tokens.keys()]).map((id) => nameIn(names, id)));
    return <Empty icon={TriangleAlert} title={t('stuck')} hint={t('stuckHint', { steps })} />;
  }
  const status = instances.find((instance) => instance.status !== 'continued')?.status ?? 'completed';
  return <Empty icon={Flag} title={t('ended', { status })} hint={t('endedHint')} />;
}

/** All that the run waits for. One is open at a time. */
export function Offers({ opened, open }: { opened: string | undefined; open: (key?: string) => void }): ReactNode {
  const { snapshot } = useShownRun();
  const { offers, moreOffers, now } = snapshot;
  if (offers.length === 0) return <Standstill snapshot={snapshot} />;
  return (
    <>
      <ul className={classes.cards}>
        {offers.map((offer) => {
          // Another run, or another path through this one, counts its waits from the same numbers.
          const [key, name] = [`${offer.key} ${offer.elementId} ${offer.kind}`, titleOf(offer)];
          if (offer.kind === 'timer') {
            const note = t('kind.timer', {
              purpose: offer.purpose ?? 'drawn',
              duration: lengthInWords(offer.dueAt - now),
            });
            return <TimerRow key={key} name={name} note={note} dueAt={offer.dueAt} />;
          }
          const isOpen = offer.key === opened;
          return (
            <Card
              key={key}
              name={name}
              {...kindOf(offer)}
              isOpen={isOpen}
              onToggle={() => open(isOpen ? undefined : offer.key)}
            >
              {isOpen && formOf(offer)}
            </Card>
          );
        })}
      </ul>
      {moreOffers > 0 && (
        <Text size="xs" c="dimmed" mt="xs">
          {t('moreOffers', { count: moreOffers })}
        </Text>
      )}
    </>
  );
}
