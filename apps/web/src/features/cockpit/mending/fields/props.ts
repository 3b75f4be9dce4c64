import type { ActionOf, DiagramElement, InstanceMoment } from '@millrace/api';
import type { NameOf } from '../../diagram/index.ts';
import type { ActionType } from '../drafts.ts';
import { t } from '../messages.ts';

/** What there is to choose from. Whatever is not known is typed instead. */
export interface Known {
  nameOf: NameOf;
  elements?: DiagramElement[];
  moment?: InstanceMoment;
}

export interface FieldProps<Type extends ActionType> {
  action: ActionOf<Type>;
  known: Known;
  onChange: (action: ActionOf<Type>) => void;
  onValidChange: (isValid: boolean) => void;
}

export const placeName = (
  { nameOf }: Known,
  { elementId, iteration }: { elementId: string; iteration?: number[] },
): string =>
  iteration?.length ? t('iteration', { name: nameOf(elementId), numbers: iteration.join('.') }) : nameOf(elementId);
