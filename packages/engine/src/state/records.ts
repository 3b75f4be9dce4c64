// Users choose the names of variables and elements, and "constructor" or "__proto__" must be as good as any other.

export function getOwn<Value>(record: Record<string, Value> | undefined, name: string): Value | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

export function setOwn<Value>(record: Record<string, Value>, name: string, value: Value): void {
  if (name !== '__proto__') record[name] = value;
  else Object.defineProperty(record, name, { value, enumerable: true, writable: true, configurable: true });
}

/** The entries whose name matches, and the rest. */
export function partition<Value>(
  record: Record<string, Value>,
  matches: (name: string) => boolean,
): [Record<string, Value>, Record<string, Value>] {
  const halves: [Record<string, Value>, Record<string, Value>] = [{}, {}];
  for (const [name, value] of Object.entries(record)) setOwn(halves[matches(name) ? 0 : 1], name, value);
  return halves;
}

export function isEmpty(record: object | undefined): boolean {
  for (const _ in record) return false;
  return true;
}

export function remove<Item>(list: Item[], item: Item): void {
  const at = list.indexOf(item);
  if (at >= 0) list.splice(at, 1);
}

/** A broken invariant is a bug in Millrace, never the user's fault. The host refuses that one command. */
export function must<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`Invariant broken: there is no ${what}`);
  return value;
}
