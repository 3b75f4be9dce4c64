import { defineMessages } from '../../../shared/i18n/catalogue.ts';

export const t = defineMessages('modellerTransfer', {
  drop: 'Drop to import',
  dropHint: 'BPMN, DMN, forms, scenarios, or a zip of them',
  picker: 'Files to import',
  title: 'Import',
  import: 'Import',
  close: 'Close',
  imported: '{count, plural, one {Imported {name}} other {Imported # files}}',
  laidOut:
    '{count, plural, one {{name} had no layout, so it was given one.} other {# diagrams had no layout, so they were given one.}}',
  ready:
    '{count, plural, =0 {There is nothing new to import.} one {# file is ready: {names}.} other {# files are ready: {names}.}}',
  andMore: '{count} more',
  clash:
    '{count, plural, one {The project has another {names} already.} other {The project has other files by these names: {names}.}}',
  replace: 'Replace. A version keeps what is there now',
  keepBoth: 'Keep both, and number the new',
  leftOut: 'Left out',
  same: 'The project has this file already.',
  unknownKind: 'It is not BPMN, DMN, a form or a scenario.',
  isEmpty: 'It is empty.',
  unreadable: 'The browser could not read it. If it is a folder, zip it first.',
  notText: 'It holds a NUL character, so it is damaged or not text. Save it again as UTF-8.',
  malformedJson: 'It is not valid JSON: {cause}. Correct it, or save it again.',
  atLine: 'Line {line}: {message}',
  tooLarge: 'It is larger than the limit of {limit}. Split it.',
  tooMuch: 'One import takes up to {files} files and {limit}. Import fewer at a time.',
  damagedZip: 'The zip is damaged, encrypted, or packed in an unusual way. Unpack it, and drop its files.',
  emptyZip: 'The zip has no BPMN, DMN, forms or scenarios.',
});
