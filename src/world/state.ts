import { diff } from '../base/data/diff';
import {
  child,
  isList,
  isObject,
  type Json,
  type Path,
  showPath,
  valueAt,
} from '../base/data/json';

/** What a call did to one field. `value` is absent if the field was removed, `was` if it is new. */
export interface Change {
  path: Path;
  value?: Json;
  was?: Json;
}

const EXACT = { ignore: [], unordered: [], tolerance: 0 };

/** `within` narrows the search to some places, none of which may lie inside another. */
export function changesBetween(
  before: Json,
  after: Json,
  within: readonly Path[] = [[]],
): Change[] {
  return within
    .flatMap((path) => diff(valueAt(before, path), valueAt(after, path), EXACT, path))
    .map(({ path, expected, actual }) => ({
      path,
      ...(actual !== undefined && { value: actual }),
      ...(expected !== undefined && { was: expected }),
    }));
}

/** Rebuilds a later version of the state from what a stored episode says was changed. */
export function applyChanges<State extends Json>(state: State, changes: readonly Change[]): State {
  // Removing the last entries of a list first keeps the other indexes true.
  const removals = changes
    .filter(({ value }) => value === undefined)
    .sort((a, b) => (Number(b.path.at(-1)) || 0) - (Number(a.path.at(-1)) || 0));
  const writes = changes.filter(({ value }) => value !== undefined);
  return [...writes, ...removals].reduce(
    (version, { path, value }) => update(version, path, () => value),
    state,
  );
}

/**
 * A version of `root` with the value at `path` edited, or removed if `edit` returns undefined.
 * Only the containers on the way are copied, and missing ones are made.
 */
export function update<State extends Json>(
  root: State,
  path: Path,
  edit: (old: Json | undefined) => Json | undefined,
): State {
  const visit = (node: Json | undefined, depth: number): Json | undefined => {
    const key = path[depth];
    if (key === undefined) return edit(node);
    const old = child(node, key);
    const value = visit(old, depth + 1);
    const misused = isList(node) && typeof key !== 'number';
    if (Object.is(value, old) && !misused) return node;
    const place = () => showPath(path.slice(0, depth));
    if (isList(node)) {
      if (typeof key !== 'number' || !Number.isInteger(key) || key < 0 || key > node.length) {
        throw new RangeError(`${place()} is a list of ${node.length}, with no entry ${key}`);
      }
      return value === undefined ? node.toSpliced(key, 1) : node.toSpliced(key, 1, value);
    }
    if (node !== undefined && node !== null && !isObject(node)) {
      throw new RangeError(`${place()} is ${JSON.stringify(node)}, which has no fields`);
    }
    if (value !== undefined) return { ...node, [key]: value };
    const { [key]: _removed, ...rest } = node ?? {};
    return rest;
  };
  return visit(root, 0) as State;
}
