import { Autocomplete, Button, Checkbox, Group, TextInput } from '@mantine/core';
import type { JsonObject } from '@millrace/feel';
import type { Target } from '@millrace/testing';
import { useMemo, useState, type ReactNode } from 'react';
import { changedVariables } from '../../../../shared/forms/index.ts';
import { Refusal } from '../../../../shared/ui/refusal.tsx';
import { useKnowledge } from '../../variables/use-knowledge.ts';
import { t } from '../messages.ts';
import { useMover, useShownRun, useTyped } from '../run-context.ts';
import type { OfferOf } from '../snapshot.ts';
import { suggestedResult } from '../suggestions.ts';
import { MoveForm, VariablesField } from './card.tsx';

interface SendFormProps {
  channel: 'message' | 'signal';
  draftKey: string;
  /** Without it, the analyst names what to send, and it may come early. */
  name?: string;
  correlationKey?: string;
  initial?: JsonObject;
  onDone?: () => void;
}

export function SendForm({ channel, draftKey, initial = {}, onDone, ...given }: SendFormProps): ReactNode {
  const known = useShownRun().snapshot.listensFor[channel];
  const { move, refusal } = useMover({ onDone });
  const [name, setName] = useState(given.name ?? known[0] ?? '');
  const [key, setKey] = useState(given.correlationKey ?? '');
  const [isKept, setKept] = useState(false);
  const [variables, setVariables] = useTyped(draftKey, initial);
  const isMessage = channel === 'message';
  const submit = (): void =>
    move(
      isMessage
        ? { kind: 'publish', message: name, key, ttl: isKept ? 'PT1H' : 'PT0S', variables }
        : { kind: 'broadcast', signal: name, variables },
    );
  return (
    <MoveForm action={t(isMessage ? 'sendMessage' : 'sendSignal')} refusal={refusal} submit={submit}>
      {given.name === undefined && (
        <Autocomplete
          size="xs"
          required
          label={t('name')}
          value={name}
          onChange={setName}
          data={known}
          filter={({ options }) => options}
        />
      )}
      {isMessage && (
        <TextInput size="xs" label={t('correlationKey')} value={key} onChange={(event) => setKey(event.target.value)} />
      )}
      {isMessage && given.name === undefined && (
        <Checkbox
          size="xs"
          label={t('keepMessage')}
          checked={isKept}
          onChange={(event) => setKept(event.target.checked)}
        />
      )}
      <VariablesField label={t('payload')} value={variables} onChange={setVariables} />
    </MoveForm>
  );
}

export function AwaitedForm({ offer }: { offer: OfferOf<'message' | 'signal'> }): ReactNode {
  const knowledge = useKnowledge();
  const present = useShownRun().snapshot.instances.find(({ key }) => key === offer.instance)?.variables;
  const initial = useMemo(() => suggestedResult(knowledge, offer, present ?? {}), [knowledge, offer, present]);
  const awaited =
    offer.kind === 'message' ? { name: offer.message, correlationKey: offer.correlationKey } : { name: offer.signal };
  return <SendForm channel={offer.kind} draftKey={`${offer.key} ${offer.elementId}`} initial={initial} {...awaited} />;
}

interface SetFormProps {
  target: Target;
  variables: JsonObject;
  onDone?: () => void;
}

export function SetForm({ target, variables, onDone }: SetFormProps): ReactNode {
  const { move, refusal } = useMover({
    onDone,
    reword: ({ code }) => (code === 'NOTHING_TO_MODIFY' ? t('nothingChanged') : undefined),
  });
  const [changes, setChanges] = useState<JsonObject>({});
  const edited = { ...variables, ...changes };
  const submit = (): void => move({ kind: 'set', ...target, variables: changedVariables(variables, edited) });
  return (
    <MoveForm action={t('setVariables')} refusal={refusal} submit={submit}>
      <VariablesField
        label={t('variables')}
        value={edited}
        onChange={(next) => setChanges(changedVariables(variables, next))}
      />
    </MoveForm>
  );
}

export function AdHocSteps({ offer: { steps, target } }: { offer: OfferOf<'adHoc'> }): ReactNode {
  const { move, refusal } = useMover();
  return (
    <Group gap="xs">
      {steps.map(({ id, name }) => (
        <Button key={id} size="xs" variant="default" onClick={() => move({ kind: 'activate', element: id, ...target })}>
          {t('activate', { name })}
        </Button>
      ))}
      <Refusal reason={refusal} />
    </Group>
  );
}
