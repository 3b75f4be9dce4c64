import {
  createTheme,
  type CSSVariablesResolver,
  type MantineColorsTuple,
  type MantineThemeOverride,
} from '@mantine/core';
import { t } from '../messages.ts';

const shades = (list: string): MantineColorsTuple => list.split(' ') as unknown as MantineColorsTuple;

/** White on shade 7 of each colour meets WCAG AA, as does shade 7 on white, and shade 3 on the dark background. */
const colors = {
  blue: shades('#eef4ff #dce7fd #bdd1fa #93b4f5 #79a1f0 #4f80e3 #3568d4 #2457c5 #1e49a6 #1a3c85'),
  red: shades('#fef2f2 #fde3e2 #fbc8c6 #f7a19d #f2827d #e5534b #d03a33 #bc2a24 #9e221d #7f1d19'),
  green: shades('#eefaf1 #d8f3df #b0e5c0 #7fd19a #57bd79 #35a35b #238b48 #19763b #156131 #124e28'),
  yellow: shades('#fff9e8 #fdefc6 #f9df94 #f0c75e #e2ad35 #c8911b #a9760e #8c5f06 #734d05 #5c3e06'),
  orange: shades('#fff5ec #ffe6d1 #fecca3 #f9ac6d #f08f42 #dd7320 #c45e12 #a94c0a #8b3e0a #6f320b'),
  gray: shades('#f8f9fa #f1f2f4 #e6e8eb #dcdfe3 #c6cad1 #9aa0aa #6b727d #555c67 #383d45 #1f2329'),
  dark: shades('#e4e6ea #c3c7ce #a0a6b0 #767d88 #3a3e46 #2e3138 #23262b #17191c #121316 #0d0e10'),
};

export const makeTheme = (): MantineThemeOverride =>
  createTheme({
    colors,
    black: colors.gray[9],
    primaryColor: 'blue',
    primaryShade: 7,
    defaultRadius: 6,
    cursorType: 'pointer',
    respectReducedMotion: true,
    fontFamily: 'system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif',
    fontSizes: { xs: '0.75rem', sm: '0.8125rem', md: '0.875rem', lg: '1rem', xl: '1.125rem' },
    headings: {
      fontWeight: '600',
      sizes: {
        h1: { fontSize: '1.25rem', lineHeight: '1.3' },
        h2: { fontSize: '1rem', lineHeight: '1.4' },
        h3: { fontSize: '0.875rem', lineHeight: '1.4' },
        h4: { fontSize: '0.8125rem', lineHeight: '1.4' },
      },
    },
    components: {
      Badge: { defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 500 } },
      Button: { defaultProps: { fw: 500 } },
      Menu: { defaultProps: { shadow: 'md', withInitialFocusPlaceholder: false } },
      Modal: { defaultProps: { closeButtonProps: { 'aria-label': t('close') }, transitionProps: { duration: 100 } } },
      // As a `header`, it would count as a second banner of the page.
      ModalHeader: { defaultProps: { component: 'div' } },
      Tooltip: { defaultProps: { openDelay: 300, fz: 'xs', events: { hover: true, focus: true, touch: false } } },
    },
  });

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-dimmed': colors.gray[7],
    '--mantine-color-placeholder': colors.gray[6],
    '--mantine-color-error': colors.red[7],
    '--app-border': colors.gray[2],
    '--app-subtle': colors.gray[0],
    '--app-hover': colors.gray[1],
    '--app-selected': colors.blue[0],
    '--app-accent': colors.blue[7],
    '--app-danger': colors.red[7],
    '--app-warning': colors.yellow[7],
    '--app-success': colors.green[7],
  },
  dark: {
    '--mantine-color-dimmed': colors.dark[2],
    '--mantine-color-placeholder': colors.dark[2],
    '--mantine-color-error': colors.red[3],
    '--app-border': colors.dark[5],
    '--app-subtle': colors.dark[8],
    '--app-hover': colors.dark[6],
    '--app-selected': '#1c2740',
    '--app-accent': colors.blue[4],
    '--app-danger': colors.red[3],
    '--app-warning': colors.yellow[3],
    '--app-success': colors.green[3],
  },
});
