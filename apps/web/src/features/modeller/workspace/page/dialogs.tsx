import { lazy, type ReactNode } from 'react';
import { Boundary } from '../../../../shared/ui/boundary.tsx';
import { VersionsDialog } from '../../versions/versions-dialog.tsx';
import { useFile, usePlace } from '../context.ts';

// These two bring the engine's readers with them.
const DeployDialog = lazy(async () => ({ default: (await import('../../deploy/deploy-dialog.tsx')).DeployDialog }));
const StartDialog = lazy(async () => ({ default: (await import('../../deploy/start-dialog.tsx')).StartDialog }));

/** The dialog that the address names. */
export function Dialogs({ fileId }: { fileId: string | undefined }): ReactNode {
  const [{ dialog }, setPlace] = usePlace();
  const file = useFile(fileId);
  const close = (): void => setPlace({ dialog: undefined });
  return (
    <Boundary resetKey={dialog} placeholder={false}>
      {dialog === 'versions' && <VersionsDialog close={close} />}
      {dialog === 'deploy' && file && file.kind !== 'scenario' && (
        <DeployDialog key={file.id} file={file} close={close} />
      )}
      {dialog === 'start' && file?.kind === 'bpmn' && <StartDialog key={file.id} file={file} close={close} />}
    </Boundary>
  );
}
