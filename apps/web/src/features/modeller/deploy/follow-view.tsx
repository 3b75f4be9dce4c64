import { Anchor, Badge, Button, Group } from '@mantine/core';
import type { Process } from '@millrace/bpmn';
import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { Check, CirclePlay, Pause, Play } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { Value } from '../../../shared/forms/index.ts';
import { formatList } from '../../../shared/i18n/format.ts';
import { useSession } from '../../../shared/session/session.ts';
import { Copyable } from '../../../shared/ui/copyable.tsx';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { DiagramViewer, type Tone } from '../diagram/viewer/diagram-viewer.tsx';
import { usePlace } from '../workspace/context.ts';
import classes from './deploy.module.css';
import { readDeployed } from './deployed.ts';
import { t } from './messages.ts';
import { processIn } from './startable.ts';
import { useInstance, type Instance } from './use-instance.ts';

const COLOURS: Record<string, string | undefined> = {
  running: 'blue',
  parked: 'orange',
  completed: 'green',
  failed: 'red',
};

function Mark({ isParked }: { isParked: boolean }): ReactNode {
  const Icon = isParked ? Pause : Play;
  return (
    <span className={classes.mark} data-parked={isParked || undefined} title={t(isParked ? 'parked' : 'active')}>
      <Icon size={10} fill="currentColor" aria-hidden />
    </span>
  );
}

function FollowLink({ workflowId, label }: { workflowId: string; label: string }): ReactNode {
  const [, setPlace] = usePlace();
  return (
    <Anchor component="button" size="sm" ta="start" onClick={() => setPlace({ instance: workflowId }, { push: true })}>
      {label}
    </Anchor>
  );
}

function whoseTask(names: string[], isBarred: boolean): string {
  if (names.length === 0) return t('waitsForNobody');
  return t(isBarred ? 'waitsForAnother' : 'waitsFor', { names: formatList(names, 'or') });
}

/** One element that the instance is at, and what it waits for there. */
function Step({
  id,
  name,
  instance: { workflow, trail, tasks },
}: {
  id: string;
  name: string;
  instance: Instance;
}): ReactNode {
  const { username } = useSession();
  const incidents = workflow.incidents.filter(({ elementId }) => elementId === id);
  const task = tasks.find(({ elementId }) => elementId === id);
  const [audience, child] = [trail.audiences.get(id), trail.children.get(id)];
  const notes = [
    ...incidents.map(({ message, owner }) => t('owner', { message, owner })),
    ...workflow.hindrances.filter(({ elementIds }) => elementIds.includes(id)).map(({ message }) => message),
    ...(audience && !task ? [whoseTask(audience.names, audience.barred.includes(username))] : []),
  ];
  return (
    <li>
      <Mark isParked={incidents.length > 0} />
      <div>
        <strong>{name}</strong>
        {[...new Set(notes)].map((note) => (
          <p key={note}>{note}</p>
        ))}
        {task && (
          <Anchor
            size="sm"
            renderRoot={(props) => (
              <Link
                {...props}
                to="/inbox/$key"
                params={{ key: task.key }}
                search={{ view: task.assignee ? 'mine' : 'groups' }}
              />
            )}
          >
            {t('openTask')}
          </Anchor>
        )}
        {child && <FollowLink workflowId={child} label={t('followChild')} />}
      </div>
    </li>
  );
}

const placesOf = ({ workflow }: Instance): string[] => [
  ...new Set([...workflow.incidents.map(({ elementId }) => elementId), ...workflow.active]),
];

function Facts({ instance, process }: { instance: Instance; process: Process | undefined }): ReactNode {
  const [, setPlace] = usePlace();
  const { workflowId, workflowType, version, parked, outcome, parent, variables } = instance.workflow;
  const status = parked ? 'parked' : (outcome ?? instance.workflow.status);
  const places = placesOf(instance);
  const doneNames = [...instance.trail.done].flatMap(
    (id) => (id !== workflowType && process?.nodes.get(id)?.name) || [],
  );
  return (
    <section className={classes.facts} aria-label={t('instance')}>
      <Group justify="space-between" gap={8} wrap="nowrap" align="flex-start">
        <h2>{t('about', { name: process?.name ?? workflowType, version })}</h2>
        <Badge component="output" color={COLOURS[status] ?? 'gray'} flex="none">
          {t('status', { status })}
        </Badge>
      </Group>
      <Copyable value={workflowId} what={t('instanceId')} />
      {parent && <FollowLink workflowId={parent.workflowId} label={t('followParent')} />}
      {places.length > 0 && <h3>{t('now')}</h3>}
      <ul className={classes.steps}>
        {places.map((id) => (
          <Step key={id} id={id} name={process?.nodes.get(id)?.name ?? id} instance={instance} />
        ))}
      </ul>
      {doneNames.length > 0 && <h3>{t('done')}</h3>}
      <ul className={classes.done}>
        {doneNames.map((name, index) => (
          <li key={index}>
            <Check size={14} aria-hidden />
            {name}
          </li>
        ))}
      </ul>
      <h3>{t('variables')}</h3>
      <Value value={variables} />
      <Button
        variant="default"
        size="xs"
        mt="md"
        flex="none"
        onClick={() => setPlace({ dialog: 'start' }, { push: true })}
      >
        {t('startAnother')}
      </Button>
    </section>
  );
}

function Followed({ instance }: { instance: Instance }): ReactNode {
  const { workflowType: id, version, incidents } = instance.workflow;
  const query = useQuery({
    queryKey: ['deployed-diagram', id, version],
    queryFn: async () => (await readDeployed([{ kind: 'process', id, version }]))[0],
    staleTime: Infinity,
  });
  const process = useMemo(() => query.data && processIn(query.data, id), [query.data, id]);
  const markers = useMemo(() => {
    const toned = (ids: Iterable<string>, tone: Tone): [string, Tone][] =>
      [...ids].map((elementId) => [elementId, tone]);
    const parked = instance.workflow.incidents.map(({ elementId }) => elementId);
    return Object.fromEntries([
      ...toned(instance.trail.done, 'success'),
      ...toned(instance.workflow.active, 'accent'),
      ...toned(parked, 'warning'),
    ]);
  }, [instance]);
  const places = placesOf(instance);
  const overlays = places.map((elementId) => ({
    elementId,
    content: <Mark isParked={incidents.some((incident) => incident.elementId === elementId)} />,
  }));
  return (
    <div className={classes.follow}>
      <div className={classes.diagram}>
        <Loaded query={query}>
          {({ content }) => (
            <DiagramViewer xml={content} label={t('diagram')} markers={markers} overlays={overlays} focus={places[0]} />
          )}
        </Loaded>
      </div>
      <Facts instance={instance} process={process} />
    </div>
  );
}

function Following({ workflowId }: { workflowId: string }): ReactNode {
  return (
    <Loaded query={useInstance(workflowId)} compact>
      {(instance) => <Followed instance={instance} />}
    </Loaded>
  );
}

/** A real instance, on the diagram of its own version. */
export function FollowView(): ReactNode {
  const [{ instance }, setPlace] = usePlace();
  if (instance !== undefined) return <Following key={instance} workflowId={instance} />;
  const start = (
    <Button size="xs" onClick={() => setPlace({ dialog: 'start' })}>
      {t('start')}
    </Button>
  );
  return <Empty icon={CirclePlay} title={t('noInstance')} hint={t('noInstanceHint')} action={start} />;
}
