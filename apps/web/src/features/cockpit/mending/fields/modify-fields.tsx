import { NativeSelect, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { destinations, tokenPlaces } from '../drafts.ts';
import { t } from '../messages.ts';
import { ElementInput, ElementsInput } from './element-inputs.tsx';
import { placeName, type FieldProps } from './props.ts';
import { VariablesField } from './variables-field.tsx';

function TokenFields({ action, known, onChange }: FieldProps<'modify'>): ReactNode {
  const { moment } = known;
  const iterations = moment?.scopes.filter(({ iteration, isCopy }) => iteration?.length && !isCopy) ?? [];
  // For one instance, a guard is overridden in the preview, and only for the move that it was shown for.
  const move = (changes: Partial<typeof action>): void =>
    onChange({ ...action, ...changes, ...(moment && { despite: undefined }) });
  return (
    <>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm" verticalSpacing="sm">
        <ElementsInput
          label={t('terminate')}
          known={known}
          among={moment && tokenPlaces(moment)}
          value={action.terminate ?? []}
          onChange={(terminate) => move({ terminate })}
        />
        <ElementsInput
          label={t('activate')}
          among={known.elements && destinations(known.elements)}
          known={known}
          value={action.activate ?? []}
          onChange={(activate) => move({ activate })}
        />
      </SimpleGrid>
      {iterations.length > 0 && (
        <NativeSelect
          label={t('within')}
          data={[
            { value: '', label: t('everywhere') },
            ...iterations.map((scope) => ({ value: String(scope.id), label: placeName(known, scope) })),
          ]}
          value={action.within ?? ''}
          onChange={({ currentTarget }) => move({ within: Number(currentTarget.value) || undefined })}
        />
      )}
      {!moment && (
        <ElementsInput
          label={t('despite')}
          description={t('despiteHint')}
          known={known}
          value={action.despite ?? []}
          onChange={(despite) => move({ despite })}
        />
      )}
    </>
  );
}

function ScopeFields({ action, known, onChange, onValidChange }: FieldProps<'modify'>): ReactNode {
  const scopes = known.moment?.scopes.filter(({ isCopy }) => !isCopy);
  const choose = (chosen: number): void => {
    const { id, elementId } = scopes?.find((scope) => scope.id > 0 && scope.id === chosen) ?? {};
    onChange({ ...action, scope: elementId, within: id, variables: {} });
  };
  return (
    <>
      {scopes && scopes.length > 1 && (
        <NativeSelect
          label={t('scope')}
          data={scopes.map((scope) => ({
            value: String(scope.id),
            label: scope.id === 0 ? t('wholeProcess') : placeName(known, scope),
          }))}
          value={action.within ?? 0}
          onChange={({ currentTarget }) => choose(Number(currentTarget.value))}
        />
      )}
      <VariablesField
        label={t(scopes ? 'variables' : 'setVariables')}
        scope={scopes?.find(({ id }) => id === (action.within ?? 0))}
        value={action.variables}
        onChange={(variables) => onChange({ ...action, variables })}
        onValidChange={onValidChange}
      />
      {!scopes && Object.keys(action.variables ?? {}).length > 0 && (
        <ElementInput
          label={t('scope')}
          blank={t('wholeProcess')}
          known={known}
          value={action.scope}
          onChange={(scope) => onChange({ ...action, scope })}
        />
      )}
    </>
  );
}

/** It has fields for the parts that the action has, even if those are empty. */
export function ModifyFields(props: FieldProps<'modify'>): ReactNode {
  const { variables, activate, terminate } = props.action;
  return (
    <>
      {(activate ?? terminate) && <TokenFields {...props} />}
      {variables && <ScopeFields {...props} />}
    </>
  );
}
