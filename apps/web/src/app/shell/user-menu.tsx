import { Menu, Text, UnstyledButton, useMantineColorScheme } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { Check, ChevronsUpDown, Keyboard, LogOut, Monitor, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatList } from '../../shared/i18n/format.ts';
import { roleName, signOut, switchPersona, useSession } from '../../shared/session/session.ts';
import { Initials } from '../../shared/ui/initials.tsx';
import { toast } from '../../shared/ui/toast.tsx';
import { navFor } from '../features.ts';
import { t } from '../messages.ts';
import { COLOR_SCHEMES } from './shell-commands.ts';
import classes from './shell.module.css';

const SCHEME_ICONS = { light: Sun, dark: Moon, auto: Monitor };

interface ChoiceProps {
  icon: ReactNode;
  label: string;
  isChosen: boolean;
  choose: () => void;
}

const Choice = ({ icon, label, isChosen, choose }: ChoiceProps): ReactNode => (
  <Menu.Item
    leftSection={icon}
    rightSection={isChosen && <Check size={14} aria-hidden />}
    aria-current={isChosen}
    onClick={choose}
  >
    {label}
  </Menu.Item>
);

export function UserMenu({ openHelp }: { openHelp: () => void }): ReactNode {
  const session = useSession();
  const { name, roles, standsInFor, personas } = session;
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  return (
    <Menu width={248} position="top-start" withinPortal={false}>
      <Menu.Target>
        <UnstyledButton className={`${classes.item} ${classes.user}`} aria-label={t('userMenu', { name })}>
          <Initials name={name} size={24} />
          <span className={`${classes.label} ${classes.wide}`}>{name}</span>
          <ChevronsUpDown size={14} className={classes.wide} aria-hidden />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown mah="calc(100dvh - 64px)" style={{ overflowY: 'auto', overflowWrap: 'anywhere' }}>
        <Menu.Label fw={400}>
          <Text size="sm" fw={600} c="var(--mantine-color-text)">
            {name}
          </Text>
          <div>{formatList(roles.map(roleName))}</div>
          {standsInFor.length > 0 && t('standsInFor', { names: formatList(standsInFor.map((other) => other.name)) })}
        </Menu.Label>
        {navFor(session)
          .filter(({ inUserMenu }) => inUserMenu)
          .map(({ to, label, icon: Icon }) => (
            <Menu.Item key={to} component={Link} to={to} leftSection={<Icon size={16} aria-hidden />}>
              {label()}
            </Menu.Item>
          ))}
        <Menu.Item leftSection={<Keyboard size={16} aria-hidden />} onClick={openHelp}>
          {t('help')}
        </Menu.Item>
        <Menu.Divider />
        {personas.length > 0 && (
          <>
            <Menu.Label>{t('personas')}</Menu.Label>
            {personas.map((persona) => (
              <Choice
                key={persona.username}
                icon={<Initials name={persona.name} size={18} />}
                label={persona.name}
                isChosen={persona.username === session.username}
                choose={() => void switchPersona(persona.username).catch(toast.failed)}
              />
            ))}
            <Menu.Divider />
          </>
        )}
        <Menu.Label>{t('theme')}</Menu.Label>
        {COLOR_SCHEMES.map((scheme) => {
          const Icon = SCHEME_ICONS[scheme];
          return (
            <Choice
              key={scheme}
              icon={<Icon size={16} aria-hidden />}
              label={t('themeName', { scheme })}
              isChosen={scheme === colorScheme}
              choose={() => setColorScheme(scheme)}
            />
          );
        })}
        <Menu.Divider />
        <Menu.Item leftSection={<LogOut size={16} aria-hidden />} onClick={() => void signOut().catch(toast.failed)}>
          {t('signOut')}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
