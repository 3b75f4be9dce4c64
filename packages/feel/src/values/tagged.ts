/** The base of the values that JSON has no form for. It tells them from contexts, which may have any keys. */
export abstract class Tagged {
  abstract readonly kind:
    | 'date'
    | 'time'
    | 'date and time'
    | 'days and time duration'
    | 'years and months duration'
    | 'range'
    | 'function';
}
