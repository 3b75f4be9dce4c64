import { useMantineColorScheme } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { useCommands, useShortcuts } from '../../shared/keyboard/registry.ts';
import { signOut, switchPersona, useSession } from '../../shared/session/session.ts';
import { toast } from '../../shared/ui/toast.tsx';
import { navFor } from '../features.ts';
import { t } from '../messages.ts';

export type Overlay = 'palette' | 'help';

export const COLOR_SCHEMES = ['light', 'dark', 'auto'] as const;
export const PALETTE_KEYS = 'mod+k';

export function useShellCommands(open: (overlay: Overlay) => void): void {
  const session = useSession();
  const navigate = useNavigate();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const group = t('groupGeneral');

  useCommands([
    ...navFor(session).map(({ to, label, keys }) => ({
      label: t('goTo', { place: label() }),
      group: t('groupGoTo'),
      keys,
      run: () => void navigate({ to }),
    })),
    { label: t('help'), group, keys: '?', run: () => open('help') },
    ...COLOR_SCHEMES.map((scheme) => ({
      label: t('useTheme', { scheme }),
      group,
      enabled: scheme !== colorScheme,
      run: () => setColorScheme(scheme),
    })),
    ...session.personas.map(({ username, name }) => ({
      label: t('switchTo', { name }),
      group,
      enabled: username !== session.username,
      run: () => void switchPersona(username).catch(toast.failed),
    })),
    { label: t('signOut'), group, run: () => void signOut().catch(toast.failed) },
  ]);
  useShortcuts([{ label: t('openPalette'), group, keys: PALETTE_KEYS, run: () => open('palette') }]);
}
