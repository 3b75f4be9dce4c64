import { Anchor, Text, TextInput } from '@mantine/core';
import type { JsonObject } from '@millrace/feel';
import { isSame } from '@millrace/forms';
import { Mail, Play, RadioTower } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { formatList } from '../../../../shared/i18n/format.ts';
import { useKnowledge } from '../../variables/use-knowledge.ts';
import { useSample } from '../../workspace/index.ts';
import { t } from '../messages.ts';
import { useMover, useShownRun, useTyped } from '../run-context.ts';
import type { Start } from '../snapshot.ts';
import { suggestedInput } from '../suggestions.ts';
import classes from '../try.module.css';
import { lengthInWords } from '../words.ts';
import { Card, MoveForm, VariablesField, type Heading } from './card.tsx';
import { FilledForm } from './filled-form.tsx';
import { SendForm } from './sending.tsx';
import { TimerRow } from './time.tsx';

/** What is typed under such a key outlasts "Start over". */
export const START_DRAFT = 'start ';
const USUAL_STARTER = 'requester';
const NOTHING: JsonObject = {};

interface Props<Kind extends Start['kind']> {
  start: Start & { kind: Kind };
  onDone?: () => void;
}

const LinkButton = ({ onClick, children }: { onClick: () => void; children: string }): ReactNode => (
  <Anchor component="button" type="button" size="xs" className={classes.submit} onClick={onClick}>
    {children}
  </Anchor>
);

function useSuggestedInput({ processId }: Start): JsonObject {
  const knowledge = useKnowledge();
  return useMemo(() => suggestedInput(knowledge, processId), [knowledge, processId]);
}

function ByHand({ start, onDone }: Props<'plain'>): ReactNode {
  const { move, refusal } = useMover({ onDone });
  const [sample, setSample] = useSample(start.processId);
  const [variables, setVariables] = useTyped(START_DRAFT + start.key, useSuggestedInput(start));
  const [wantsForm, setWantsForm] = useState(true);
  const [starter, setStarter] = useState(USUAL_STARTER);
  const by = (start.hasPeople && starter.trim()) || undefined;
  const begin = (given: JsonObject): void => move({ kind: 'start', process: start.processId, variables: given, by });
  const settings = (
    <>
      {start.hasPeople && (
        <TextInput
          size="xs"
          label={t('startedBy')}
          value={starter}
          onChange={(event) => setStarter(event.target.value)}
        />
      )}
      {start.form && (
        <LinkButton onClick={() => setWantsForm(!wantsForm)}>{t(wantsForm ? 'useVariables' : 'useForm')}</LinkButton>
      )}
    </>
  );
  if (start.form && wantsForm) {
    return (
      <FilledForm
        draftKey={`${START_DRAFT}${start.key} form`}
        label={start.name}
        schema={start.form}
        shown={NOTHING}
        stored={NOTHING}
        initial={sample}
        action={t('start')}
        refusal={refusal}
        onAccepted={begin}
      >
        {settings}
      </FilledForm>
    );
  }
  const isNews = Object.keys(variables).length > 0 && !isSame(variables, sample);
  return (
    <MoveForm action={t('start')} refusal={refusal} submit={() => begin(variables)}>
      {start.conditions.length > 0 && (
        <Text size="sm">{t('startCondition', { conditions: formatList(start.conditions, 'or') })}</Text>
      )}
      <VariablesField label={t('variables')} value={variables} onChange={setVariables} />
      {isNews && <LinkButton onClick={() => setSample(variables)}>{t('keepSample')}</LinkButton>}
      {settings}
    </MoveForm>
  );
}

function BySending({ start, onDone }: Props<'message' | 'signal'>): ReactNode {
  const name = start.kind === 'message' ? start.message : start.signal;
  const initial = useSuggestedInput(start);
  return (
    <SendForm channel={start.kind} name={name} draftKey={START_DRAFT + start.key} initial={initial} onDone={onDone} />
  );
}

function headingOf(start: Exclude<Start, { kind: 'timer' }>): Heading {
  const { name } = start;
  if (start.kind === 'plain') return { name, icon: Play, note: t('kind.start') };
  return start.kind === 'message'
    ? { name, icon: Mail, note: t('kind.startMessage', { name: start.message }) }
    : { name, icon: RadioTower, note: t('kind.startSignal', { name: start.signal }) };
}

export function Starts({ onDone }: { onDone?: () => void }): ReactNode {
  const { starts, now } = useShownRun().snapshot;
  const [opened, setOpened] = useState(starts.find(({ kind }) => kind !== 'timer')?.key);
  if (starts.length === 0) return <Text size="sm">{t('noStart')}</Text>;
  return (
    <ul className={classes.cards}>
      {starts.map((start) => {
        const { key, name } = start;
        if (start.kind === 'timer') {
          const note = t('kind.startTimer', { duration: lengthInWords(start.dueAt - now) });
          return <TimerRow key={key} name={name} note={note} dueAt={start.dueAt} onDone={onDone} />;
        }
        const isOpen = key === opened;
        return (
          <Card key={key} {...headingOf(start)} isOpen={isOpen} onToggle={() => setOpened(isOpen ? undefined : key)}>
            {start.kind === 'plain' ? (
              <ByHand start={start} onDone={onDone} />
            ) : (
              <BySending start={start} onDone={onDone} />
            )}
          </Card>
        );
      })}
    </ul>
  );
}
