import { defineMessages } from '../../../shared/i18n/catalogue.ts';

export const t = defineMessages('cockpitDiagram', {
  diagram: 'Diagram',
  flow: '{source} → {target}',
  namedTwice: '{name} ({id})',
  select: 'Selected element',
  selectIn: 'Selected element in {label}',
  none: 'Select an element…',
  noLayout: 'This process comes without a drawing. These are its elements.',
});
