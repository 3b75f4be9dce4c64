const named = /^\/n\/([\w.-]+)/.exec(location.pathname)?.[1];

/** Fixed for the life of the page. */
export const NAMESPACE = named ?? 'default';

/** What comes before the app's own paths: nothing, or `/n/NAME`. */
export const BASE_PATH = named ? `/n/${named}` : '';
