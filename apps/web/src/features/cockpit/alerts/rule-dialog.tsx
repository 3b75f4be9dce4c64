import { Autocomplete, Group, NativeSelect, Radio, SimpleGrid, TextInput } from '@mantine/core';
import type { AlertRule } from '@millrace/api';
import { useQuery } from '@tanstack/react-query';
import type { ChangeEvent, ReactNode } from 'react';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { ActionDialog } from '../frame/action-dialog.tsx';
import { COCKPIT } from '../frame/query-key.ts';
import { api } from './api.ts';
import { t } from './messages.ts';
import { BLANK, draftOf, isAboutJobs, settingsOf, type RuleDraft } from './rule-draft.ts';

const CONDITIONS = ['parked', 'parkedTooLong', 'pastTarget', 'failureShare', 'noWorker', 'longWait'] as const;
const HINT_BELOW: ('label' | 'input' | 'description')[] = ['label', 'input', 'description'];

interface FieldsProps {
  draft: RuleDraft;
  change: (changes: Partial<RuleDraft>) => void;
}

interface TextProps {
  required: boolean;
  withAsterisk: boolean;
  inputWrapperOrder: typeof HINT_BELOW;
  value: string;
  onChange: (event: ChangeEvent<HTMLInputElement | HTMLSelectElement>) => void;
}

const textProps = ({ draft, change }: FieldsProps, field: keyof RuleDraft): TextProps => ({
  required: true,
  withAsterisk: false,
  inputWrapperOrder: HINT_BELOW,
  value: draft[field],
  onChange: (event) => change({ [field]: event.currentTarget.value }),
});

function SubjectField({ draft, change }: FieldsProps): ReactNode {
  const field = isAboutJobs(draft.when) ? 'jobType' : 'workflowType';
  const known = useQuery({
    queryKey: [COCKPIT, 'alert-subjects', field],
    queryFn: async () =>
      field === 'jobType'
        ? (await api('searchJobTypes', { body: { limit: 1000 } })).items.map(({ type }) => type)
        : (await api('getOverview')).processes.map(({ id }) => id),
  });
  return (
    <Autocomplete
      label={t(field === 'jobType' ? 'jobType' : 'process')}
      placeholder={t(field === 'jobType' ? 'everyJobType' : 'everyProcess')}
      data={known.data}
      limit={20}
      maxLength={255}
      value={draft[field]}
      onChange={(value) => change({ [field]: value })}
    />
  );
}

function ConditionFields(props: FieldsProps): ReactNode {
  const { when } = props.draft;
  const isShare = when === 'failureShare';
  return (
    <>
      <NativeSelect
        label={t('when')}
        description={t(`hint.${when}`)}
        data={CONDITIONS.map((value) => ({ value, label: t(`when.${value}`) }))}
        {...textProps(props, 'when')}
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <SubjectField {...props} />
        {when !== 'parked' && when !== 'pastTarget' && (
          <TextInput label={t(isShare ? 'within' : 'for')} description={t('timeHint')} {...textProps(props, 'time')} />
        )}
        {isShare && (
          <>
            <TextInput
              label={t('percent')}
              type="number"
              min={0}
              max={100}
              step="any"
              {...textProps(props, 'percent')}
            />
            <TextInput label={t('minInstances')} type="number" min={1} {...textProps(props, 'minInstances')} />
          </>
        )}
      </SimpleGrid>
    </>
  );
}

interface RuleDialogProps {
  /** Without it, the dialog adds one. */
  rule?: AlertRule;
  onSecret: (secret: string) => void;
  close: () => void;
}

export function RuleDialog({ rule, onSecret, close }: RuleDialogProps): ReactNode {
  const [draft, setDraft, forget] = useStoredDraft(`alert-rule-${rule?.id ?? 'new'}`, rule ? draftOf(rule) : BLANK);
  const props: FieldsProps = { draft, change: (changes) => setDraft({ ...draft, ...changes }) };
  const submit = async (reason: string): Promise<void> => {
    const body = { ...settingsOf(draft), reason };
    if (rule) {
      await api('changeAlertRule', { id: rule.id, body });
      return;
    }
    const { secret } = await api('createAlertRule', { body });
    if (secret !== null) onSecret(secret);
  };
  return (
    <ActionDialog
      title={rule ? t('editTitle', { name: rule.name }) : t('addTitle')}
      action={t(rule ? 'save' : 'add')}
      size="lg"
      submit={submit}
      close={() => {
        forget();
        close();
      }}
    >
      <TextInput label={t('name')} maxLength={100} data-autofocus {...textProps(props, 'name')} />
      <ConditionFields {...props} />
      {!rule && (
        <Radio.Group
          label={t('channel')}
          value={draft.channel}
          onChange={(channel) => props.change({ channel: channel as RuleDraft['channel'] })}
        >
          <Group mt={6}>
            <Radio value="email" label={t('email')} />
            <Radio value="webhook" label={t('webhook')} />
          </Group>
        </Radio.Group>
      )}
      {draft.channel === 'email' ? (
        <TextInput label={t('to')} description={t('toHint')} inputMode="email" {...textProps(props, 'to')} />
      ) : (
        <TextInput
          label={t('url')}
          description={t('urlHint')}
          type="url"
          maxLength={2000}
          {...textProps(props, 'url')}
        />
      )}
      <TextInput label={t('quietFor')} description={t('quietHint')} {...textProps(props, 'quietFor')} />
    </ActionDialog>
  );
}
