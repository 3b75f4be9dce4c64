const ACRONYMS = new Set(['id', 'url', 'vat', 'iban', 'bic', 'sku', 'po', 'api', 'eur', 'usd', 'gbp', 'kyc', 'pdf']);

const wordsOf = (name: string): string[] =>
  name
    .replaceAll(/(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu, ' ')
    .split(/[^\p{L}\p{M}\p{N}%()/?]+/u)
    .filter((word) => word !== '');

/** `invoiceId` and `invoice_id` become "Invoice ID". It drops all that could be read as a template or as markup. */
export function labelFor(name: string): string {
  const isShouted = name === name.toUpperCase() && name.length > 4;
  const words = wordsOf(name).map((word) => {
    if (ACRONYMS.has(word.toLowerCase())) return word.toUpperCase();
    return !isShouted && word.length > 1 && word === word.toUpperCase() ? word : word.toLowerCase();
  });
  return words.join(' ').replace(/^./u, (first) => first.toUpperCase()) || 'Value';
}

/** Whether true means "approve", as in `managerApproved` but not in `notApproved` or `needsApproval`. */
export function meansApproval(name: string): boolean {
  const words = wordsOf(name).map((word) => word.toLowerCase());
  const isHedged = words.some((word) =>
    /^(no|not|non|un|needs?|needed|requires?|required|skip|without|pending|denied|rejected)$/.test(word),
  );
  return !isHedged && /^(approved?|approval|accept(ed)?|granted|authori[sz]ed|decision)$/.test(words.at(-1) ?? '');
}

export const yesAndNo = (name: string): [yes: string, no: string] =>
  meansApproval(name) ? ['Approve', 'Reject'] : ['Yes', 'No'];
