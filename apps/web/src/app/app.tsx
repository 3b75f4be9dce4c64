import { localStorageColorSchemeManager, MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { RouterProvider } from '@tanstack/react-router';
import { useState, type ReactNode } from 'react';
import { SessionGate } from '../features/sign-in/index.ts';
import { queryClient } from '../shared/api/query-client.ts';
import { cssVariables, makeTheme } from '../shared/ui/theme.ts';
import { router } from './router.tsx';

const colorSchemes = localStorageColorSchemeManager({ key: 'millrace:theme' });

export function App(): ReactNode {
  const [theme] = useState(makeTheme);
  return (
    <MantineProvider
      theme={theme}
      cssVariablesResolver={cssVariables}
      colorSchemeManager={colorSchemes}
      defaultColorScheme="auto"
    >
      <QueryClientProvider client={queryClient}>
        <Notifications position="bottom-left" containerWidth={360} limit={3} />
        <SessionGate>
          <RouterProvider router={router} />
        </SessionGate>
      </QueryClientProvider>
    </MantineProvider>
  );
}
