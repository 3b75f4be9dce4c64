import { UnstyledButton } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { Command } from 'lucide-react';
import type { ReactNode } from 'react';
import { Keys } from '../../shared/keyboard/keys.tsx';
import { useSession } from '../../shared/session/session.ts';
import { Logo } from '../../shared/ui/logo.tsx';
import { navFor } from '../features.ts';
import { t } from '../messages.ts';
import { PALETTE_KEYS, type Overlay } from './shell-commands.ts';
import classes from './shell.module.css';
import { UserMenu } from './user-menu.tsx';

/** A column on a wide screen, and a bar on a phone. */
export function Sidebar({ open }: { open: (overlay: Overlay) => void }): ReactNode {
  const session = useSession();
  const entries = navFor(session).filter(({ inUserMenu }) => !inUserMenu);
  return (
    <header className={classes.sidebar}>
      <div className={classes.brand}>
        <Logo />
        <span className={classes.wide}>{t('product')}</span>
        {session.namespace !== 'default' && (
          <small className={classes.wide} title={session.namespace}>
            {session.namespace}
          </small>
        )}
      </div>
      <nav className={classes.nav} aria-label={t('navigation')}>
        {entries.map(({ to, label, icon: Icon, Badge }) => (
          <Link key={to} to={to} className={classes.item} title={label()} activeOptions={{ includeSearch: false }}>
            <Icon size={16} aria-hidden />
            <span className={classes.label}>{label()}</span>
            {Badge && <Badge />}
          </Link>
        ))}
      </nav>
      <UnstyledButton className={`${classes.item} ${classes.wide}`} onClick={() => open('palette')}>
        <Command size={16} aria-hidden />
        <span className={classes.label}>{t('commands')}</span>
        <Keys keys={PALETTE_KEYS} />
      </UnstyledButton>
      <UserMenu openHelp={() => open('help')} />
    </header>
  );
}
