/** Focuses the first input in a part of the panel, or else its first button. */
export function focusIn(part: Element | null | undefined): void {
  const input = part?.querySelector<HTMLElement>('input:not([type=hidden]), textarea, select, [role=textbox]');
  (input ?? part?.querySelector('button'))?.focus();
}
