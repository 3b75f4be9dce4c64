import type { Variables } from '@millrace/api';
import { lazy, type ReactNode, type Ref } from 'react';
import { Boundary } from '../ui/boundary.tsx';

export interface FormResult {
  /** To be sent as they are: rows carry marks that tell the server which stored row each one is. */
  variables: Variables;
  /** What the file pickers hold. The variables have only their names. */
  files: File[];
}

export interface FormHandle {
  /** Checks the form, with `answer` entered. If something is wrong, it shows and focuses that and gives nothing. */
  submit(answer?: Variables): FormResult | undefined;
  focus(): void;
}

export interface FormViewProps {
  ref?: Ref<FormHandle>;
  /** The form's accessible name. */
  label?: string;
  schema: Variables;
  /** When they change, what the person has entered is kept. */
  values: Variables;
  /** What `onChange` gave earlier. It is read once, when the form opens. */
  draft?: Variables | null;
  readOnly?: boolean;
  /** The server's, shown at their fields until those are changed. */
  fieldErrors?: readonly { path: string; message: string }[];
  /** Gives what the person has changed, at each keystroke. */
  onChange?: (draft: Variables) => void;
  /** For the form's own submit button, which is hidden without it. */
  onSubmit?: (result: FormResult) => void;
  /** From now on the handle works. */
  onReady?: () => void;
}

const Viewer = lazy(async () => ({ default: (await import('./viewer/viewer.tsx')).Viewer }));

/** A form-js form. Its code is loaded when the first one is shown. */
export const FormView = (props: FormViewProps): ReactNode => (
  <Boundary>
    <Viewer {...props} />
  </Boundary>
);
