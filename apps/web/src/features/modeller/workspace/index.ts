/** What the editors and panels build on: the open project, and the page around them. */
export { useFile, useFiles, useFlush, usePlace, useSample, useWorkspace, type SetPlace } from './context.ts';
export { download } from './download.ts';
export { declaredAsUtf8, fileAtPath, kindOf, stemOf } from './files.ts';
export type { FileKind, NamedContent, WorkspaceFile } from './files.ts';
export { KindIcon } from './kind-icon.tsx';
export { useKnownNames, type KnownName, type KnownNames } from './known-names.ts';
export { NameDialog } from './name-dialog.tsx';
export { fileDefining, outlineOf, type Definition } from './outline.ts';
export type { Place } from './place.ts';
export { newFile, type NewFile } from './templates.ts';
export { ToolbarItems } from './toolbar-items.tsx';
export type { Workspace } from './workspace.ts';
