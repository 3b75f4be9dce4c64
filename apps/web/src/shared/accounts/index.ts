/** The parts of an account that both its owner and an administrator work on. */
export { AbsenceForm } from './absence-form.tsx';
export { ActionForm } from './action-form.tsx';
export { labelOf, usePeopleOptions } from './people-options.ts';
export { Section } from './section.tsx';
export { SessionList } from './session-list.tsx';
