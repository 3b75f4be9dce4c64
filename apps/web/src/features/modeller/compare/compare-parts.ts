import { formatNumber } from '../../../shared/i18n/format.ts';
import type { Change, Detail, FileChanges } from './changes.ts';
import { t } from './messages.ts';
import { outOfOrder, pairUp } from './pairing.ts';
import { groupBy, type Part, type Property } from './read/part.ts';
import { defaultOf } from './read/xml-properties.ts';

type Finding = Detail & { isLayout?: boolean };

/** One version of a file. `shared` gives the key that a part has on both sides, even if its id has changed. */
class Side {
  private readonly titles: Map<string, string>;
  readonly lists: Map<string, Part[]>;

  constructor(
    parts: Part[],
    readonly shared: (key: string) => string,
  ) {
    this.titles = new Map(parts.map(({ key, title }) => [key, title]));
    this.lists = groupBy(parts, ({ place }) => place && `${place.list} ${shared(place.owner)}`);
  }

  propertiesOf({ properties }: Part): Map<string, Property> {
    return new Map(
      properties.map((each) => [each.column ? `${this.shared(each.column)} ${each.key}` : each.key, each]),
    );
  }

  meaningOf({ value, isReference }: Property): string {
    return isReference ? this.shared(value) : value;
  }

  show({ value, shown, isReference }: Property): string {
    return (isReference ? this.titles.get(value) : shown) ?? value;
  }
}

function isReordered(before: string[] = [], after: string[] = []): boolean {
  const [earlier, later] = [new Set(before), new Set(after)];
  const kept = after.filter((item) => earlier.has(item));
  return before.filter((item) => later.has(item)).some((item, index) => item !== kept[index]);
}

/** Leaves out that an element came or went, where something in it is listed. */
function withoutImplied<Item extends { property: Property }>(items: Item[]): Item[] {
  const keys = items.map(({ property }) => property.key).sort();
  const hasInner = new Set(keys.filter((key, index) => keys[index + 1]?.startsWith(key)));
  return items.filter(({ property }) => !(property.isPresence && hasInner.has(property.key)));
}

function differences(before: Part, after: Part, was: Side, is: Side): Finding[] {
  const [earlier, later] = [was.propertiesOf(before), is.propertiesOf(after)];
  const differing = [...new Map([...earlier, ...later])].flatMap(([key, property]) => {
    const [old, now] = [earlier.get(key), later.get(key)];
    const differs = property.items
      ? isReordered(old?.items, now?.items)
      : !old || !now || was.meaningOf(old) !== is.meaningOf(now);
    return differs ? [{ property, old, now }] : [];
  });
  return withoutImplied(differing).map(({ property, old, now }) => {
    const { label, wording = 'value', isLayout } = property;
    const [from, to] = [old ? was.show(old) : defaultOf(property), now ? is.show(now) : defaultOf(property)];
    // Two messages may have one name, and the text "5" looks like the number.
    if (old && now && from === to && !property.items)
      return { label, wording, isLayout, before: old.value, after: now.value };
    return { label, wording, isLayout, before: from, after: to };
  });
}

function movesBetween(was: Side, is: Side, pairs: Map<Part, Part>): Map<Part, Finding> {
  const moves = new Map<Part, Finding>();
  for (const [name, list] of is.lists) {
    const earlier = new Map(was.lists.get(name)?.map((part, index) => [part as Part | undefined, index]));
    const positions = list.map((part) => earlier.get(pairs.get(part)));
    const moved = outOfOrder(positions.filter((position) => position !== undefined));
    for (const [index, part] of list.entries()) {
      const position = positions[index];
      if (position === undefined || !moved.has(position) || !part.place) continue;
      const [before, after] = [formatNumber(position + 1), formatNumber(index + 1)];
      moves.set(part, { label: part.place.label, wording: 'value', before, after, isLayout: part.place.isLayout });
    }
  }
  return moves;
}

function wholePart(kind: 'added' | 'removed', part: Part, side: Side): Change {
  const when = kind === 'added' ? 'after' : 'before';
  const listed = part.properties.filter(
    (each) => !each.isLayout && !each.isIncidental && !/^(?:from|to)$/.test(each.wording ?? ''),
  );
  const details = withoutImplied(listed.map((property) => ({ property }))).map(({ property }) => ({
    label: property.label,
    wording: property.wording ?? 'value',
    [when]: side.show(property),
  }));
  const { title, type, shownAt = [], isBorrowed } = part;
  return { kind, title, type, details, shownAt: { before: [], after: [], [when]: shownAt }, isBorrowed };
}

export function compareParts(before: Part[], after: Part[]): Pick<FileChanges, 'changes' | 'layout'> {
  const named = new Set(before.filter(({ id }) => id));
  const pairs = pairUp(before, after, (part) => [part.id, ...part.likeness, named.has(part) ? undefined : part.group]);
  const newKeys = new Map([...pairs].map(([now, old]) => [old.key, now.key]));
  const was = new Side(before, (key) => newKeys.get(key) ?? (key.startsWith('\0') ? `gone ${key}` : key));
  const is = new Side(after, (key) => key);
  const moves = movesBetween(was, is, pairs);
  const [changes, layout]: [Change[], Change[]] = [[], []];

  for (const part of after) {
    const old = pairs.get(part);
    if (!old) {
      changes.push(wholePart('added', part, is));
      continue;
    }
    const findings: Finding[] = [];
    if (old.type !== part.type)
      findings.push({ label: t('type'), wording: 'value', before: old.type, after: part.type });
    // An editor gives an id to whatever has none, and nothing can have referred to it before.
    if (old.id !== part.id)
      findings.push({
        label: t('id'),
        wording: 'value',
        before: old.id,
        after: part.id,
        isLayout: !old.id && !!part.place,
      });
    const all = findings.concat(differences(old, part, was, is), moves.get(part) ?? []);
    for (const [list, wanted] of [
      [changes, false],
      [layout, true],
    ] as const) {
      const details = all
        .filter(({ isLayout = false }) => isLayout === wanted)
        .map(({ isLayout: _, ...detail }) => detail);
      const shownAt = { before: old.shownAt ?? [], after: part.shownAt ?? [] };
      const { title, type, isBorrowed } = part;
      if (details.length > 0) list.push({ kind: 'changed', title, type, details, shownAt, isBorrowed });
    }
  }
  const removed = before.filter(({ key }) => !newKeys.has(key)).map((part) => wholePart('removed', part, was));
  return { changes: changes.concat(removed), layout };
}
