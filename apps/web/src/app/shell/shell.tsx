import { Outlet, useMatches, useRouter } from '@tanstack/react-router';
import { lazy, Suspense, useEffect, useRef, useState, type ReactNode, type RefObject } from 'react';
import { useShortcutDispatch } from '../../shared/keyboard/dispatch.ts';
import { hasRole, useSession } from '../../shared/session/session.ts';
import { Boundary } from '../../shared/ui/boundary.tsx';
import { Forbidden } from '../../shared/ui/states.tsx';
import { t } from '../messages.ts';
import { ConnectionBanner } from './connection-banner.tsx';
import { Palette } from './palette.tsx';
import { RestoreBanner } from './restore-banner.tsx';
import { useShellCommands, type Overlay } from './shell-commands.ts';
import classes from './shell.module.css';
import { Sidebar } from './sidebar.tsx';

const OVERLAYS = {
  // Not lazy: what is typed before it has loaded would be taken for shortcuts.
  palette: Palette,
  help: lazy(() => import('./help.tsx')),
};

/** The link that led to a page is often gone with the old one, and the focus with it. */
function useFocusAfterNavigation(main: RefObject<HTMLElement | null>): void {
  const router = useRouter();
  useEffect(
    () =>
      router.subscribe('onRendered', ({ fromLocation, pathChanged }) => {
        if (fromLocation && pathChanged && document.activeElement === document.body) main.current?.focus();
      }),
    [router, main],
  );
}

export function Shell(): ReactNode {
  const session = useSession();
  const isAllowed = useMatches({
    select: (matches) => matches.every(({ staticData: { roles } }) => !roles || hasRole(session, ...roles)),
  });
  const needsRoom = useMatches({ select: (matches) => matches.some(({ staticData }) => staticData.needsRoom) });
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
  useFocusAfterNavigation(main);
  useShortcutDispatch();
  useShellCommands(open);
  const Shown = overlay && OVERLAYS[overlay];

  return (
    <div className={classes.shell} data-rail={needsRoom || undefined}>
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
        <RestoreBanner />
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
