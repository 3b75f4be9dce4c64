import type { Variables } from '@millrace/api';
import { isObject } from '@millrace/forms';

export const hasFields = ({ components }: Variables): boolean => Array.isArray(components) && components.length > 0;

export const takesFiles = ({ type, components }: Variables): boolean =>
  type === 'filepicker' || (Array.isArray(components) && components.filter(isObject).some(takesFiles));
