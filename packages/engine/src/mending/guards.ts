export const GUARDED = 'GUARDED';
