import type { ReactNode } from 'react';
import { nameOf } from '../diagram/model/names.ts';
import { useModeler } from '../diagram/use-modeler.ts';

export function VariablesPanel(): ReactNode {
  return nameOf(useModeler().element.businessObject);
}
