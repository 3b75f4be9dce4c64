import { Button, type ButtonProps, Text } from '@mantine/core';
import type { Variables } from '@millrace/api';
import { type ReactNode, useId, useState } from 'react';
import { VariablesEditor } from '../../../shared/forms/variables-editor.tsx';
import { formatList } from '../../../shared/i18n/format.ts';
import { FormDialog } from '../../../shared/ui/dialog.tsx';
import { analyse } from '../variables/analysis/analysis.ts';
import { Knowledge, laterKey } from '../variables/analysis/knowledge.ts';
import { useWorkspace } from '../workspace/index.ts';
import classes from './feel.module.css';
import { t } from './messages.ts';
import { type ProposedSample, proposeSample } from './propose-sample.ts';

interface PartProps {
  part: 'start' | 'later';
  value: Variables;
  onChange: (value: Variables) => void;
  onValidChange: (isValid: boolean) => void;
}

function Part({ part, ...editor }: PartProps): ReactNode {
  const id = useId();
  return (
    <section className={classes.part} aria-labelledby={id}>
      <h3 id={id}>{t(part)}</h3>
      <p>{t(`${part}Hint`)}</p>
      <VariablesEditor {...editor} canRemove />
    </section>
  );
}

function SampleDialog({
  processId,
  proposed,
  close,
}: {
  processId: string;
  proposed: ProposedSample;
  close: () => void;
}): ReactNode {
  const { setSample } = useWorkspace();
  const [start, setStart] = useState(proposed.start);
  const [later, setLater] = useState(proposed.later);
  const [isStartValid, setStartValid] = useState(true);
  const [isLaterValid, setLaterValid] = useState(true);
  const submit = (): Promise<void> => {
    setSample(processId, start);
    setSample(laterKey(processId), later);
    return Promise.resolve();
  };
  return (
    <FormDialog
      title={t('sampleData')}
      action={t('save')}
      size="lg"
      isReady={isStartValid && isLaterValid}
      submit={submit}
      close={close}
    >
      <Text size="sm">
        {t('sampleHint')}{' '}
        {proposed.added.length > 0 &&
          t('proposed', { names: formatList(proposed.added), count: proposed.added.length })}
      </Text>
      <Part part="start" value={start} onChange={setStart} onValidChange={setStartValid} />
      <Part part="later" value={later} onChange={setLater} onValidChange={setLaterValid} />
    </FormDialog>
  );
}

/** Opens a process's sample data, with values proposed for the variables that it lacks. */
export function SampleButton({ processId, ...look }: { processId: string } & ButtonProps): ReactNode {
  const { flush, samples } = useWorkspace();
  const [proposed, setProposed] = useState<ProposedSample>();
  const open = async (): Promise<void> =>
    setProposed(proposeSample(new Knowledge(analyse(await flush()), samples.get()), processId));
  return (
    <>
      <Button {...look} onClick={() => void open()}>
        {t('sampleData')}
      </Button>
      {proposed && (
        // React passes a portal's events up to the panel around this button, which would take Ctrl+Z for its own.
        <div role="presentation" hidden onKeyDown={(event) => /^[yz]$/i.test(event.key) && event.stopPropagation()}>
          <SampleDialog processId={processId} proposed={proposed} close={() => setProposed(undefined)} />
        </div>
      )}
    </>
  );
}
