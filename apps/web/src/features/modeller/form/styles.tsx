import editor from '@bpmn-io/form-js-editor/dist/assets/form-js-editor.css?inline';
import fields from '@bpmn-io/form-js-viewer/dist/assets/form-js.css?inline';
import type { ReactNode } from 'react';
import '../editing/code.css';
import './designer.css';

/** The app's own forms have the same class names and a look of their own, which these must not touch. */
const SHEET = `${fields}\n${editor}`.replaceAll(/\.(?:fjs|cds-)-[\w-]+/g, '$&:where(:not(.form-view *))');

export const DesignerStyles = (): ReactNode => <style>{SHEET}</style>;
