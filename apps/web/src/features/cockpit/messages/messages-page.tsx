import { Button, TextInput } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import { MailCheck, SearchX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { Table, tableClasses } from '../../../shared/ui/table.tsx';
import { usePager } from '../bulk/pager.tsx';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';
import { useCockpitLive } from '../frame/live.ts';
import { useMayMend } from '../frame/rights.ts';
import { api, UNMATCHED } from './api.ts';
import { DeliverDialog, DetailDialog, DismissDialog } from './dialogs.tsx';
import { MessageRow, type Change } from './message-row.tsx';
import { t } from './messages.ts';
import classes from './unmatched.module.css';

/** Each row costs the server a search of its own. */
const PAGE_SIZE = 25;

const MAX_LENGTHS = { name: 255, key: 1000 };

interface Selection {
  name?: string;
  key?: string;
}

function Filters({ selection }: { selection: Selection }): ReactNode {
  const navigate = useNavigate();
  const [typed, setTyped] = useState(selection);
  const [shown, setShown] = useState(selection);
  if (shown.name !== selection.name || shown.key !== selection.key) {
    setShown(selection);
    setTyped(selection);
  }
  return (
    <search>
      <form
        className={tableClasses.bar}
        onSubmit={(event) => {
          event.preventDefault();
          void navigate({ to: '/cockpit/messages', search: typed });
        }}
      >
        {(['name', 'key'] as const).map((field) => (
          <TextInput
            key={field}
            size="xs"
            className={tableClasses.filter}
            autoCapitalize="none"
            maxLength={MAX_LENGTHS[field]}
            aria-label={t(field)}
            placeholder={t(field)}
            value={typed[field] ?? ''}
            onChange={({ currentTarget }) => setTyped({ ...typed, [field]: currentTarget.value || undefined })}
          />
        ))}
        <Button type="submit" size="xs" variant="default">
          {t('find')}
        </Button>
      </form>
    </search>
  );
}

function NoMessages({ selection: { name, key } }: { selection: Selection }): ReactNode {
  if (!name && !key) return <Empty icon={MailCheck} title={t('none')} hint={t('noneHint')} />;
  const clear = (
    <Button component={Link} to="/cockpit/messages" variant="default" size="xs">
      {t('clear')}
    </Button>
  );
  return <Empty icon={SearchX} title={t('noMatch')} hint={t('noMatchHint')} action={clear} />;
}

function KeepLive(): ReactNode {
  useCockpitLive(UNMATCHED);
  return null;
}

function List({ selection, open }: { selection: Selection; open?: (change: Change) => void }): ReactNode {
  const { cursor, buttons } = usePager();
  const body = { name: selection.name, correlationKey: selection.key, cursor, limit: PAGE_SIZE };
  const query = useQuery({
    queryKey: [...UNMATCHED, body],
    queryFn: ({ signal }) => api('searchUnmatchedMessages', { body, signal }),
    placeholderData: keepPreviousData,
  });
  // New messages come in at the top, and would move the row that is about to be clicked.
  const [isPointedAt, setPointedAt] = useState(false);
  const leave = (): void => {
    setPointedAt(false);
    void query.refetch({ cancelRefetch: false });
  };
  const columns = [
    { title: t('message') },
    { title: t('nearest') },
    { title: t('published'), width: '13rem' },
    ...(open ? [{ width: '12.5rem' }] : []),
  ];
  return (
    <>
      {!(isPointedAt && query.data?.items.length) && <KeepLive />}
      <Loaded query={query}>
        {({ items, next }) => (
          <>
            {items.length === 0 && cursor === undefined && <NoMessages selection={selection} />}
            <div className={classes.list} onPointerEnter={() => setPointedAt(true)} onPointerLeave={leave}>
              {items.length > 0 && (
                <Table label={t('title')} columns={columns}>
                  {items.map((message) => (
                    <MessageRow key={message.key} message={message} open={open} />
                  ))}
                </Table>
              )}
            </div>
            {buttons(next)}
          </>
        )}
      </Loaded>
    </>
  );
}

export function MessagesPage(): ReactNode {
  const navigate = useNavigate();
  const { message: shown, ...selection } = useSearch({ from: '/cockpit/messages' });
  const [change, setChange] = useState<Change>();
  const open = useMayMend() ? setChange : undefined;
  const close = (): void => setChange(undefined);
  const hide = (): void => void navigate({ to: '/cockpit/messages', search: selection, resetScroll: false });
  return (
    <CockpitFrame tab="messages">
      <Filters selection={selection} />
      <List key={JSON.stringify([selection.name, selection.key])} selection={selection} open={open} />
      {shown && <DetailDialog id={shown} close={hide} />}
      {change?.kind === 'deliver' && <DeliverDialog message={change.message} close={close} />}
      {change?.kind === 'dismiss' && <DismissDialog message={change.message} close={close} />}
    </CockpitFrame>
  );
}
