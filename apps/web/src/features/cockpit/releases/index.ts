export { HoldNotes, Note, SuspendedNote } from './notes.tsx';
export { ReleasesPanel } from './releases-panel.tsx';
