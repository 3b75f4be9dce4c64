/**
 * What surrounds a task, a parked instance or a request. Each part takes the key of any of the three, loads its own
 * data, keeps it fresh, and leaves its heading to the screen.
 */
export { attach } from './api.ts';
export { Attachments } from './attachments.tsx';
export { Comments } from './comments.tsx';
export { Diagram } from './diagram/diagram.tsx';
export { Timeline } from './timeline.tsx';
