import { Outlet, useMatches } from '@tanstack/react-router';
import { lazy, Suspense, useRef, useState, type ReactNode } from 'react';
import { useShortcutDispatch } from '../../shared/keyboard/dispatch.ts';
import { hasRole, useSession } from '../../shared/session/session.ts';
import { Boundary } from '../../shared/ui/boundary.tsx';
import { Forbidden } from '../../shared/ui/states.tsx';
import { t } from '../messages.ts';
import { ConnectionBanner } from './connection-banner.tsx';
import { useShellCommands, type Overlay } from './shell-commands.ts';
import classes from './shell.module.css';
import { Sidebar } from './sidebar.tsx';

const OVERLAYS = {
  palette: lazy(() => import('./palette.tsx')),
  help: lazy(() => import('./help.tsx')),
};

export function Shell(): ReactNode {
  const session = useSession();
  const isAllowed = useMatches({
    select: (matches) => matches.every(({ staticData: { roles } }) => !roles || hasRole(session, ...roles)),
  });
  const main = useRef<HTMLElement>(null);
  const opener = useRef<Element | null>(null);
  const [overlay, setOverlay] = useState<Overlay>();
  const open = (which: Overlay): void => {
    opener.current = document.activeElement;
    setOverlay(which);
  };
  const close = (): void => {
    setOverlay(undefined);
    if (opener.current instanceof HTMLElement) opener.current.focus();
  };
  useShortcutDispatch();
  useShellCommands(open);
  const Shown = overlay && OVERLAYS[overlay];

  return (
    <div className={classes.shell}>
      <a
        href="#content"
        className={classes.skip}
        onClick={(event) => {
          event.preventDefault();
          main.current?.focus();
        }}
      >
        {t('skip')}
      </a>
      <Sidebar open={open} />
      <div className={classes.content}>
        <ConnectionBanner />
        <main id="content" ref={main} tabIndex={-1} className={classes.main}>
          {isAllowed ? <Outlet /> : <Forbidden />}
        </main>
        {Shown && (
          <Boundary>
            <Suspense>
              <Shown close={close} />
            </Suspense>
          </Boundary>
        )}
      </div>
    </div>
  );
}
