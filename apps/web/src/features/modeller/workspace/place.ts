import { searchText } from '../../../shared/routing.ts';

const MODES = ['try', 'scenarios', 'compare', 'follow'] as const;
const DIALOGS = ['deploy', 'start', 'versions'] as const;

/** What the address says, besides the project and the file. */
export interface Place {
  /** What is shown in place of the editor. */
  mode?: (typeof MODES)[number];
  /** What lies over it. */
  dialog?: (typeof DIALOGS)[number];
  element?: string;
  /** Of the element's properties. */
  field?: string;
  /** The tab of an editor's side panel. */
  panel?: string;
  /** The one that is open in the panel of variables. */
  variable?: string;
  /** The file id of a scenario, in the mode `try`. */
  scenario?: string;
  /** The two sides of a comparison: `draft`, `deployed`, or the id of a version. */
  before?: string;
  after?: string;
  /** The workflow id that is followed. */
  instance?: string;
}

export const readPlace = (search: Record<string, unknown>): Place => ({
  mode: MODES.find((mode) => mode === search.mode),
  dialog: DIALOGS.find((dialog) => dialog === search.dialog),
  element: searchText(search.element),
  field: searchText(search.field),
  panel: searchText(search.panel),
  variable: searchText(search.variable),
  scenario: searchText(search.scenario),
  before: searchText(search.before),
  after: searchText(search.after),
  instance: searchText(search.instance),
});
