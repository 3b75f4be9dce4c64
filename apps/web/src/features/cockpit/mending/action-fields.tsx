import { NativeSelect, NumberInput, Stack } from '@mantine/core';
import type { InstanceAction, InstanceMoment } from '@millrace/api';
import { useQuery } from '@tanstack/react-query';
import { useCallback, useLayoutEffect, useMemo, useRef, type ReactNode } from 'react';
import { diagramQuery, namesOf, type DefinitionId } from '../diagram/index.ts';
import { ACTION_TYPES, blankAction, isComplete, type ActionType } from './drafts.ts';
import { MessageFields } from './fields/message-fields.tsx';
import { ModifyFields } from './fields/modify-fields.tsx';
import type { Known } from './fields/props.ts';
import { ResetFields } from './fields/reset-fields.tsx';
import { ResolveFields } from './fields/resolve-fields.tsx';
import { RescheduleFields, TimerChoice } from './fields/timer-fields.tsx';
import { t } from './messages.ts';

interface ActionFieldsProps {
  action: InstanceAction;
  onChange: (action: InstanceAction, isComplete: boolean) => void;
  /** With it, elements are chosen by their names. Without it, their ids are typed. */
  definition?: DefinitionId;
  /** The one instance that the action is for. */
  moment?: InstanceMoment;
  canChooseType?: boolean;
}

interface OwnFieldsProps {
  action: InstanceAction;
  known: Known;
  onChange: (action: InstanceAction) => void;
  onValidChange: (isValid: boolean) => void;
}

function OwnFields({ action, ...common }: OwnFieldsProps): ReactNode {
  switch (action.type) {
    case 'resolve':
      return <ResolveFields action={action} {...common} />;
    case 'modify':
      return <ModifyFields action={action} {...common} />;
    case 'fireTimer':
      return <TimerChoice action={action} {...common} />;
    case 'rescheduleTimer':
      return <RescheduleFields action={action} {...common} />;
    case 'signal':
      return <MessageFields action={action} {...common} />;
    case 'reset':
      return <ResetFields action={action} {...common} />;
    case 'migrate':
      return (
        <NumberInput
          label={t('version')}
          min={1}
          allowDecimal={false}
          allowNegative={false}
          hideControls
          value={action.version || ''}
          onChange={(version) => common.onChange({ ...action, version: Number(version) })}
        />
      );
    case 'cancel':
    case 'terminate':
      return null;
  }
}

export function ActionFields({ action, onChange, definition, moment, canChooseType }: ActionFieldsProps): ReactNode {
  const { data } = useQuery({ ...diagramQuery(definition ?? { processId: '' }), enabled: definition !== undefined });
  const nameOf = useMemo(() => namesOf(data), [data]);
  // The editor of variables reports a value and its validity separately, and may do both before the next render.
  const latest = useRef({ action, onChange, isValid: true });
  useLayoutEffect(() => void Object.assign(latest.current, { action, onChange }));
  const report = useCallback((changes: { action?: InstanceAction; isValid?: boolean }) => {
    const now = Object.assign(latest.current, changes);
    now.onChange(now.action, now.isValid && isComplete(now.action));
  }, []);
  const reportValidity = useCallback((isValid: boolean) => report({ isValid }), [report]);
  return (
    <Stack gap="sm">
      {canChooseType && (
        <NativeSelect
          label={t('action')}
          data={ACTION_TYPES.map((type) => ({ value: type, label: t(`title.${type}`) }))}
          value={action.type}
          onChange={({ currentTarget }) =>
            report({ action: blankAction(currentTarget.value as ActionType), isValid: true })
          }
        />
      )}
      <OwnFields
        action={action}
        known={{ nameOf, elements: data?.elements, moment }}
        onChange={(changed) => report({ action: changed })}
        onValidChange={reportValidity}
      />
    </Stack>
  );
}
