import {
  FormContext,
  useExpressionEvaluation,
  useSingleLineTemplateEvaluation,
  type Form,
} from '@bpmn-io/form-js-viewer';
import type { Json } from '@millrace/api';
import { type Option, optionsIn } from '@millrace/forms';
import type { Context } from 'preact';
import { useContext } from 'preact/hooks';

export interface Settings {
  type: string;
  key?: string;
  label?: string;
  description?: string;
  validate?: { required?: boolean };
  appearance?: { prefixAdorner?: string; suffixAdorner?: string };
  values?: Json;
  valuesKey?: string;
  valuesExpression?: string;
  text?: string;
  content?: string;
  source?: string;
  alt?: string;
  url?: string;
  dataSource?: string;
  decimalDigits?: number;
  subtype?: string;
  dateLabel?: string;
  timeLabel?: string;
  timeInterval?: number;
  timeSerializingFormat?: string;
  disallowPassedDates?: boolean;
}

/** What form-js gives each of its components. */
export interface FieldProps {
  field: Settings;
  fieldInstance: { valuePath: (string | number)[] } | undefined;
  domId: string;
  value: Json | undefined;
  errors: string[];
  readonly: boolean;
  disabled: boolean;
  onChange: (update: { value: Json }) => void;
}

export const useText = (template: string | undefined): string => useSingleLineTemplateEvaluation(template ?? '', {});

export const labelOf = ({ label, dateLabel, timeLabel, subtype, type }: Settings): string | undefined =>
  type === 'datetime' ? (subtype === 'time' ? timeLabel : dateLabel) || label || timeLabel : label;

export function useOptions({ values, valuesKey, valuesExpression }: Settings): Option[] {
  const services = useContext(FormContext as unknown as Context<{ getService: (name: 'form') => Form }>);
  const computed: Json = useExpressionEvaluation(valuesExpression ?? '');
  if (valuesKey !== undefined) return optionsIn(services.getService('form')._getState().initialData[valuesKey]);
  return optionsIn(values ?? computed);
}

export const ariaOf = ({ domId, errors, field }: FieldProps): object => ({
  'aria-describedby':
    [field.description && `${domId}-description`, errors.length > 0 && `${domId}-error-message`]
      .filter(Boolean)
      .join(' ') || undefined,
  'aria-invalid': errors.length > 0,
  required: field.validate?.required,
});
