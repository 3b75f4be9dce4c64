import { TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { FormDialog } from '../../../shared/ui/dialog.tsx';
import { t } from './messages.ts';

interface NameDialogProps {
  title: string;
  action: string;
  initial?: string;
  hint?: string;
  submit: (name: string) => Promise<unknown>;
  close: () => void;
}

export function NameDialog({ initial = '', hint, submit, ...dialog }: NameDialogProps): ReactNode {
  const [name, setName] = useState(initial);
  return (
    <FormDialog {...dialog} isReady={name.trim() !== ''} submit={() => submit(name.trim())}>
      <TextInput
        label={t('name')}
        description={hint}
        value={name}
        maxLength={100}
        onChange={(event) => setName(event.target.value)}
        onFocus={(event) => event.target.select()}
        data-autofocus
      />
    </FormDialog>
  );
}
