import { Button, Radio, Stack, Text } from '@mantine/core';
import { useImperativeHandle, useRef, useState, type ReactNode, type Ref } from 'react';
import { formatList } from '../../../shared/i18n/format.ts';
import { Dialog, FormDialog } from '../../../shared/ui/dialog.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import type { NamedContent } from '../workspace/files.ts';
import { DropZone } from './drop-zone.tsx';
import { t } from './messages.ts';
import type { ImportPlan } from './plan-import.ts';
import type { Prepared } from './prepare.ts';
import classes from './transfer.module.css';

const MAX_NAMED = 6;

export interface ImporterHandle {
  /** Opens the browser's file picker. */
  pick(): void;
}

interface ImporterProps {
  ref: Ref<ImporterHandle>;
  /** The files that are there already. */
  present: () => Promise<readonly NamedContent[]>;
  /** `source` is the name of the first thing that was dropped or picked. */
  add: (files: NamedContent[], options: { replace: boolean; source: string }) => Promise<void>;
}

interface Pending {
  leftOut: Prepared['leftOut'];
  plan: ImportPlan;
  finish: (replace: boolean) => Promise<void>;
}

const listed = (names: string[]): string =>
  formatList(
    names.length > MAX_NAMED
      ? [...names.slice(0, MAX_NAMED - 1), t('andMore', { count: names.length - MAX_NAMED + 1 })]
      : names,
  );

function ImportDialog({
  leftOut,
  plan: { files, clashes, same },
  finish,
  close,
}: Pending & { close: () => void }): ReactNode {
  const [choice, setChoice] = useState('replace');
  const omitted = files.length === 0 ? [...leftOut, ...same.map((path) => ({ path, reason: t('same') }))] : leftOut;
  const summary = (
    <>
      <Text size="sm" className={classes.wrapping}>
        {t('ready', { count: files.length, names: listed(files.map(({ name }) => name)) })}
      </Text>
      {omitted.length > 0 && (
        <section className={classes.leftOut} aria-label={t('leftOut')}>
          <h3>{t('leftOut')}</h3>
          <dl>
            {omitted.map(({ path, reason }, index) => (
              <div key={index}>
                <dt>{path}</dt>
                <dd>{reason}</dd>
              </div>
            ))}
          </dl>
        </section>
      )}
    </>
  );
  if (files.length === 0) {
    return (
      <Dialog title={t('title')} onClose={close}>
        <Stack gap="sm">
          {summary}
          <Button variant="default" ml="auto" onClick={close}>
            {t('close')}
          </Button>
        </Stack>
      </Dialog>
    );
  }
  return (
    <FormDialog
      title={t('title')}
      action={t('import')}
      submit={() => finish(clashes.length > 0 && choice === 'replace')}
      close={close}
    >
      {summary}
      {clashes.length > 0 && (
        <Radio.Group
          className={classes.wrapping}
          label={t('clash', { count: clashes.length, names: listed(clashes) })}
          value={choice}
          onChange={setChoice}
        >
          <Radio mt={8} value="replace" label={t('replace')} />
          <Radio mt={8} value="both" label={t('keepBoth')} />
        </Radio.Group>
      )}
    </FormDialog>
  );
}

/** Imports what is dropped on the page or picked. It asks only if something would be left out or replaced. */
export function Importer({ ref, present, add }: ImporterProps): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const [pending, setPending] = useState<Pending>();
  useImperativeHandle(ref, () => ({ pick: () => picker.current?.click() }));

  const begin = async (sources: File[]): Promise<void> => {
    const { prepareImport, planImport } = await import('./prepare.ts');
    const { files: incoming, leftOut, laidOut } = await prepareImport(sources);
    const finish = async (replace: boolean): Promise<void> => {
      const { files } = planImport(incoming, await present(), replace);
      await add(files, { replace, source: sources[0]?.name ?? '' });
      toast.done(t('imported', { count: files.length, name: files[0]?.name }));
      if (laidOut.length > 0) toast.info(t('laidOut', { count: laidOut.length, name: laidOut[0] }));
    };
    const plan = planImport(incoming, await present(), true);
    if (leftOut.length > 0 || plan.clashes.length > 0 || plan.files.length === 0) setPending({ leftOut, plan, finish });
    else await finish(false);
  };
  const take = (sources: File[]): void => {
    if (sources.length > 0) begin(sources).catch(toast.failed);
  };

  return (
    <>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        aria-label={t('picker')}
        onChange={({ target }) => {
          take([...(target.files ?? [])]);
          // Or picking the same file again would do nothing.
          target.value = '';
        }}
      />
      <DropZone onDrop={take} />
      {pending && <ImportDialog {...pending} close={() => setPending(undefined)} />}
    </>
  );
}
