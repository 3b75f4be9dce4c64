import { Button } from '@mantine/core';
import { FileQuestion, Workflow } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Empty } from '../../../../shared/ui/states.tsx';
import { usePlace } from '../context.ts';
import { t } from '../messages.ts';
import { NewFileDialog } from './new-file-dialog.tsx';

export function NoFile({ isMissing }: { isMissing: boolean }): ReactNode {
  const [, setPlace] = usePlace();
  const [isCreating, setCreating] = useState(false);
  if (isMissing) {
    const action = (
      <Button variant="default" size="xs" onClick={() => setPlace({ dialog: 'versions' }, { push: true })}>
        {t('versions')}
      </Button>
    );
    return <Empty icon={FileQuestion} title={t('noSuchFile')} hint={t('noSuchFileHint')} action={action} />;
  }
  const action = (
    <Button size="xs" onClick={() => setCreating(true)}>
      {t('newOfKind', { kind: 'bpmn' })}
    </Button>
  );
  return (
    <>
      <Empty icon={Workflow} title={t('noFiles')} hint={t('noFilesHint')} action={action} />
      {isCreating && <NewFileDialog kind="bpmn" close={() => setCreating(false)} />}
    </>
  );
}
