import { ActionIcon, Button, Menu, Tooltip } from '@mantine/core';
import { Ellipsis, FastForward, RotateCcw, StepBack, StepForward, type LucideIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ApiProblem } from '../../../shared/api/problem.ts';
import { formatDateTime, formatExactTime } from '../../../shared/i18n/format.ts';
import { useCommands, type Action } from '../../../shared/keyboard/registry.ts';
import { Dialog } from '../../../shared/ui/dialog.tsx';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { NameDialog, newFile, useWorkspace } from '../workspace/index.ts';
import { isoDuration } from './durations.ts';
import { askEngine } from './engine-client.ts';
import { t } from './messages.ts';
import { SendForm, SetForm } from './offers/sending.tsx';
import { Starts } from './offers/starts.tsx';
import { SkipForm } from './offers/time.tsx';
import { useMover, useShownRun } from './run-context.ts';
import type { InstanceShot } from './snapshot.ts';
import classes from './try.module.css';
import { reasonOf } from './use-run.ts';
import { lengthInWords } from './words.ts';

/** Each is also the key of its title. */
type Opened = 'save' | 'skipTime' | 'anyMessage' | 'anySignal' | 'changeVariables' | 'startAnother';

function SaveDialog({ close }: { close: () => void }): ReactNode {
  const { request } = useShownRun();
  const { create, files } = useWorkspace();
  async function save(name: string): Promise<void> {
    const text = await askEngine('recordScenario', request, name).catch((error: unknown) => {
      throw new ApiProblem({ status: 422, code: 'NOT_RECORDED', detail: t('notSaved', { reason: reasonOf(error) }) });
    });
    const file = await create(newFile('scenario', name, files.get()).name, text);
    toast.done(t('saved', { file: file.name }));
  }
  return <NameDialog title={t('save')} action={t('saveAction')} hint={t('saveHint')} submit={save} close={close} />;
}

function OpenedDialog({
  opened,
  instance,
  close,
}: {
  opened: Opened;
  instance?: InstanceShot;
  close: () => void;
}): ReactNode {
  if (opened === 'save') return <SaveDialog close={close} />;
  return (
    <Dialog title={t(opened)} onClose={close}>
      {opened === 'skipTime' && <SkipForm onDone={close} />}
      {opened === 'anyMessage' && <SendForm channel="message" draftKey={opened} onDone={close} />}
      {opened === 'anySignal' && <SendForm channel="signal" draftKey={opened} onDone={close} />}
      {opened === 'startAnother' && <Starts onDone={close} />}
      {opened === 'changeVariables' && instance && (
        <SetForm target={instance.target} variables={instance.variables} onDone={close} />
      )}
    </Dialog>
  );
}

/** It keeps the focus when it has nothing left to do, which a disabled button would lose. */
function Tool({ icon: Icon, action: { label, run, enabled } }: { icon: LucideIcon; action: Action }): ReactNode {
  return (
    <Tooltip label={label}>
      <ActionIcon
        variant="subtle"
        color="gray"
        className={classes.tool}
        aria-label={label}
        aria-disabled={!enabled}
        onClick={enabled ? run : undefined}
      >
        <Icon size={16} aria-hidden />
      </ActionIcon>
    </Tooltip>
  );
}

/** What can be done to the run as a whole, and to the instance that is shown. */
export function Controls({ instance }: { instance?: InstanceShot }): ReactNode {
  const { snapshot, moves, clock, goTo, startOver } = useShownRun();
  const { played, misfit, now, offers, instances } = snapshot;
  const { move, refusal } = useMover();
  const [opened, setOpened] = useState<Opened>();
  const [hasBegun, isRunning] = [instances.length > 0, instance?.status === 'running'];
  const [timer, target] = [offers.find((offer) => offer.kind === 'timer'), instance?.target];
  const elapsed = now - Date.parse(clock);

  const opening = (dialog: Opened, enabled = true): Action => ({
    label: t(dialog),
    enabled,
    run: () => setOpened(dialog),
  });
  const back = { label: t('back'), keys: ',', enabled: played > 0, run: () => goTo(played - 1) };
  const forward = {
    label: t('forward'),
    keys: '.',
    enabled: !misfit && played < moves.length,
    run: () => goTo(played + 1),
  };
  const again = { label: t('startOver'), enabled: moves.length > 0, run: startOver };
  const [save, skip] = [opening('save', played > 0 && hasBegun), opening('skipTime')];
  const more: Action[] = [
    {
      label: t('toNextTimer'),
      enabled: timer !== undefined,
      run: () => timer && move({ kind: 'advance', duration: isoDuration(timer.dueAt - now) }),
    },
    opening('anyMessage'),
    opening('anySignal'),
    opening('changeVariables', isRunning),
    opening('startAnother', hasBegun),
    { label: t('cancel'), enabled: isRunning, run: () => move({ kind: 'cancel', ...target }) },
    { label: t('terminate'), enabled: isRunning, run: () => move({ kind: 'terminate', ...target }) },
  ];
  useCommands([back, forward, again, save, skip, ...more].map((action) => ({ ...action, group: t('title') })));

  return (
    <div className={classes.controls}>
      <div>
        <Tool icon={StepBack} action={back} />
        <Tool icon={StepForward} action={forward} />
        <Tool icon={RotateCcw} action={again} />
        <span className={classes.reading}>{moves.length > 0 && t('position', { played, total: moves.length })}</span>
        <Button size="xs" variant="default" disabled={!save.enabled} onClick={save.run}>
          {save.label}
        </Button>
      </div>
      <div>
        <time
          className={classes.reading}
          dateTime={new Date(now).toISOString()}
          title={`${t('clock')}: ${formatExactTime(now)}`}
        >
          {formatDateTime(now)}
          {elapsed > 0 && ` · ${t('elapsed', { duration: lengthInWords(elapsed) })}`}
        </time>
        <Button
          size="xs"
          variant="subtle"
          color="gray"
          leftSection={<FastForward size={14} aria-hidden />}
          onClick={skip.run}
        >
          {skip.label}
        </Button>
        <Menu position="bottom-end">
          <Menu.Target>
            <ActionIcon variant="subtle" color="gray" aria-label={t('more')}>
              <Ellipsis size={16} aria-hidden />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            {more.map(({ label, enabled, run }) => (
              <Menu.Item key={label} disabled={!enabled} onClick={run}>
                {label}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      </div>
      <Refusal reason={refusal} />
      {opened && <OpenedDialog opened={opened} instance={instance} close={() => setOpened(undefined)} />}
    </div>
  );
}
