/** What an operator can do to one instance, and the fields of an action for many. */
export { ActionFields } from './action-fields.tsx';
export { blankAction } from './drafts.ts';
export { MendDialog } from './mend-dialog.tsx';
export { MendMenu } from './mend-menu.tsx';
