/** The first part of the key of every query of the cockpit. */
export const COCKPIT = 'cockpit';
