/** The items under each key, in the order in which the keys first came. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Orders a map's entries alike in every locale. */
export function byKey([a]: [string, unknown], [b]: [string, unknown]): number {
  return a < b ? -1 : 1;
}

/**
 * Gives as many of `wanted` as can be an item of their own that fits, and returns what is left on
 * each side. Taking the first that fits would not do: it may be the only one that fits a later entry.
 */
export function pairUp<Wanted, Item>(
  wanted: readonly Wanted[],
  items: readonly Item[],
  fits: (wanted: Wanted, item: Item) => boolean,
): { missing: Wanted[]; spare: Item[] } {
  const free = new Map(items.entries());
  const taken = new Map<number, Wanted>();

  /** Takes a free item, or else one whose holder can move on to another. */
  function place(one: Wanted, tried: Set<number>): boolean {
    for (const [at, item] of free) {
      if (!fits(one, item)) continue;
      taken.set(at, one);
      return free.delete(at);
    }
    for (const [at, holder] of taken) {
      if (tried.has(at) || !fits(one, items[at] as Item)) continue;
      if (!place(holder, tried.add(at))) continue;
      taken.set(at, one);
      return true;
    }
    return false;
  }

  const missing = wanted.filter((one) => !place(one, new Set()));
  return { missing, spare: [...free.values()] };
}

export function sum<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0);
}

/** The index of the last of `length` ascending keys that is at most `target`, or else 0. */
export function lastUpTo(length: number, keyAt: (index: number) => number, target: number): number {
  let low = 0;
  for (let high = length - 1; low < high; ) {
    const middle = Math.ceil((low + high) / 2);
    if (keyAt(middle) <= target) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Looks in a table by a name from outside, which may be `constructor`. */
export function ownEntry<Entry>(
  table: Readonly<Record<string, Entry>>,
  name: string,
): Entry | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}
