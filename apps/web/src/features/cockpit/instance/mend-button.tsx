import { Button } from '@mantine/core';
import type { InstanceAction } from '@millrace/api';
import { createContext, use, useState, type ReactNode } from 'react';
import { useMayMend } from '../frame/rights.ts';
import { MendDialog } from '../mending/index.ts';
import { useInstance } from './view.ts';

const OpenDialog = createContext<((action: InstanceAction) => void) | undefined>(undefined);

/** Holds the dialog, which must outlast its button: a wait may end while a reason is being typed. */
export function Mendable({ children }: { children: ReactNode }): ReactNode {
  const instance = useInstance();
  const [action, setAction] = useState<InstanceAction>();
  return (
    <OpenDialog value={useMayMend() ? setAction : undefined}>
      {children}
      {action && <MendDialog instance={instance} action={action} close={() => setAction(undefined)} />}
    </OpenDialog>
  );
}

/** Opens the dialog of an action, with its fields filled in. Only operators see it. */
export function MendButton({ action, children }: { action: InstanceAction; children: string }): ReactNode {
  const open = use(OpenDialog);
  return (
    open && (
      <Button size="compact-xs" variant="default" onClick={() => open(action)}>
        {children}
      </Button>
    )
  );
}
