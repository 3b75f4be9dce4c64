export interface Range {
  from: number;
  to: number;
}

export interface Edit extends Range {
  insert: string;
}

/** Part of a file as its reader gets it, with escapes undone. It can say where in the file each of its parts is. */
export interface Text {
  value: string;
  locate(range: Range): Range;
}

export const wholeText = (value: string): Text => ({ value, locate: (range) => range });

export const partOf = (text: Text, start: number, end = text.value.length): Text => ({
  value: text.value.slice(start, end),
  locate: ({ from, to }) => text.locate({ from: start + from, to: start + to }),
});

/** `units` gives the place in `outer` of each UTF-16 unit of `value`. It is called only when something is to change. */
export function decodedText(outer: Text, value: string, units: () => Range[]): Text {
  let places: Range[] | undefined;
  return {
    value,
    locate({ from, to }) {
      places ??= units();
      const [first, last] = [places[from], places[to - 1]];
      if (!first || !last || places.length !== value.length) throw new Error('A text was not found in its file.');
      return outer.locate({ from: first.from, to: last.to });
    },
  };
}

/** Of edits that start at the same place, only one is made. */
export function edited(content: string, edits: readonly Edit[]): string {
  let [result, position] = ['', 0];
  for (const { from, to, insert } of edits.toSorted((one, other) => one.from - other.from)) {
    if (from < position) continue;
    result += content.slice(position, from) + insert;
    position = to;
  }
  return result + content.slice(position);
}
