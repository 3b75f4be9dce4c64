import { createRoute, createRouter } from '@tanstack/react-router';
import { BASE_PATH } from '../shared/namespace.ts';
import { rootRoute } from '../shared/routing.ts';
import { Failed, Loading, NotFound } from '../shared/ui/states.tsx';
import { featureRoutes } from './features.ts';
import { AfterSignIn, Landing } from './landing.tsx';
import { Shell } from './shell/shell.tsx';

const landingRoute = createRoute({ getParentRoute: () => rootRoute, path: '/', component: Landing });

const signInRoute = createRoute({ getParentRoute: () => rootRoute, path: '/sign-in', component: AfterSignIn });

rootRoute.update({ component: Shell });

export const router = createRouter({
  routeTree: rootRoute.addChildren([landingRoute, signInRoute, ...featureRoutes]),
  basepath: BASE_PATH || '/',
  defaultPreload: 'intent',
  scrollToTopSelectors: ['main'],
  defaultPendingComponent: () => <Loading />,
  defaultErrorComponent: ({ error }) => <Failed error={error} />,
  defaultNotFoundComponent: NotFound,
});

/** The router starts only once the session is known, but a page's code can be on its way before that. */
export function preloadPage(): void {
  const [routes] = router.getMatchedRoutes(router.latestLocation.pathname);
  // A failure shows when the router asks for the same code.
  for (const route of routes) router.loadRouteChunk(route)?.catch(() => undefined);
}

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router;
  }
}
