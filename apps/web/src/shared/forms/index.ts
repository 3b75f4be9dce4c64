export { FormView, type FormHandle, type FormResult } from './form-view.tsx';
export { Value } from './value.tsx';
export { changedVariables, VariablesEditor } from './variables-editor.tsx';
