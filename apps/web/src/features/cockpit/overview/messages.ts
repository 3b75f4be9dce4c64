import { defineMessages } from '../../../shared/i18n/catalogue.ts';

export const t = defineMessages('overview', {
  processes: 'Processes',
  process: 'Process',
  version: 'Version {version}',
  versionAndTarget: 'Version {version} · target {target}',
  find: 'Find a process',
  noMatch: 'No process has that in its name',
  noMatchHint: 'Try a part of its name or its id.',
  none: 'No process is deployed yet',
  noneHint: 'Deploy one from the modeller, or with “millrace deploy”. Its figures then appear here.',
});
