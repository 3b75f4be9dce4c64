import type { UnmatchedMessage } from '@millrace/api';
import { Radio, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Value } from '../../../shared/forms/value.tsx';
import { changedVariables, VariablesEditor } from '../../../shared/forms/variables-editor.tsx';
import { Dialog } from '../../../shared/ui/dialog.tsx';
import { Failed, Loaded } from '../../../shared/ui/states.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { ActionDialog } from '../frame/action-dialog.tsx';
import { api, useMessage, type WholeMessage } from './api.ts';
import { t } from './messages.ts';
import { Exact, Near, Summary, waitWords } from './parts.tsx';

interface DialogProps<Message = UnmatchedMessage> {
  message: Message;
  close: () => void;
}

const Part = ({ title, children }: { title: string; children: ReactNode }): ReactNode => (
  <Stack gap={4} fz="sm">
    <Text size="sm" fw={600}>
      {title}
    </Text>
    {children}
  </Stack>
);

function Payload({ variables }: Pick<WholeMessage, 'variables'>): ReactNode {
  if (!variables) return t('variablesLost');
  return Object.keys(variables).length === 0 ? t('noVariables') : <Value value={variables} />;
}

export function DetailDialog({ id, close }: { id: string; close: () => void }): ReactNode {
  const query = useMessage(id);
  return (
    <Dialog title={query.data ? t('detailTitle', { name: query.data.name }) : t('message')} onClose={close}>
      <Loaded query={query} compact>
        {(message) => (
          <Stack gap="sm">
            <Summary message={message} />
            <Part title={t('nearMatches')}>
              {message.nearest.length === 0 && t('nothingNear')}
              {message.nearest.map((near) => (
                <div key={near.key}>
                  <Near near={near} />
                </div>
              ))}
            </Part>
            <Part title={t('variables')}>
              <Payload variables={message.variables} />
            </Part>
          </Stack>
        )}
      </Loaded>
    </Dialog>
  );
}

function Delivery({ message, close }: DialogProps<WholeMessage>): ReactNode {
  const { key: id, name, nearest, variables: own } = message;
  // Among several, a guess would be too easily confirmed.
  const [chosen, setChosen] = useState(nearest.length === 1 ? nearest[0]?.key : undefined);
  const [variables, setVariables] = useState(own ?? {});
  const [isValid, setValid] = useState(true);
  const receiver = nearest.find(({ key }) => key === chosen);
  const submit = async (reason: string): Promise<void> => {
    if (!receiver) return;
    const isEdited = !own || Object.keys(changedVariables(own, variables)).length > 0;
    const body = { subscription: receiver.key, variables: isEdited ? variables : undefined, reason };
    await api('deliverUnmatchedMessage', { id, body });
    toast.done(t('delivered', { workflow: receiver.workflowId }));
  };
  return (
    <ActionDialog
      title={t('deliverTitle', { name })}
      action={t('deliver')}
      isDangerous
      isReady={isValid && receiver !== undefined}
      submit={submit}
      close={close}
    >
      <Summary message={message} />
      <Radio.Group label={t('deliverTo')} value={chosen ?? null} onChange={setChosen}>
        <Stack gap={8} mt={6} fz="sm">
          {nearest.length === 0 && t('nothingNear')}
          {nearest.map((near) => (
            <Radio
              key={near.key}
              value={near.key}
              label={<Exact>{`${near.workflowId} ${waitWords(near)}`}</Exact>}
              description={t('inProcess', { process: near.workflowType, element: near.elementId })}
            />
          ))}
        </Stack>
      </Radio.Group>
      <Part title={t('variables')}>
        {!own && t('giveVariables')}
        <VariablesEditor value={variables} onChange={setVariables} onValidChange={setValid} />
      </Part>
      <Text size="sm">{t('deliverEffect')}</Text>
    </ActionDialog>
  );
}

export function DeliverDialog({ message: { key, name }, close }: DialogProps): ReactNode {
  const query = useMessage(key);
  if (query.data) return <Delivery message={query.data} close={close} />;
  // No dialog while it loads: the one that follows would take it for its opener, and lose the focus.
  if (!query.error) return null;
  return (
    <Dialog title={t('deliverTitle', { name })} onClose={close}>
      <Failed error={query.error} retry={query.refetch} compact />
    </Dialog>
  );
}

export function DismissDialog({ message, close }: DialogProps): ReactNode {
  const submit = async (reason: string): Promise<void> => {
    await api('dismissUnmatchedMessage', { id: message.key, body: { reason } });
    toast.done(t('dismissed'));
  };
  return (
    <ActionDialog
      title={t('dismissTitle', { name: message.name })}
      action={t('dismiss')}
      isDangerous
      submit={submit}
      close={close}
    >
      <Summary message={message} />
      <Text size="sm">{t('dismissEffect')}</Text>
    </ActionDialog>
  );
}
