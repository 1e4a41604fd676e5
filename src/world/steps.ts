import { same } from '../base/data/diff';
import {
  isList,
  isObject,
  type Json,
  type JsonObject,
  type Path,
  showPath,
} from '../base/data/json';
import type { Location } from '../base/text/finding';
import { messageOf, sentence } from '../base/text/wording';
import type { Expression, Scope } from './cel/expression';
import { SuiteFault } from './fault';
import { update } from './state';

export interface ToolStep {
  location: Location;
  loop?: { name: string; over: Expression };
  when?: Expression<boolean>;
  edits: readonly StateEdit[];
}

/** `remove` takes a value out of a list. With no value it removes the field itself. */
export interface StateEdit {
  kind: 'set' | 'append' | 'remove';
  location: Location;
  path: Expression<Path>;
  value?: Expression;
}

/** An edit with its path and value computed. */
interface Planned {
  edit: StateEdit;
  path: Path;
  value: Json | undefined;
}

/** Every path and value is computed from `state` as it is given, and then applied in order. */
export function applySteps(
  state: JsonObject,
  steps: readonly ToolStep[],
  scope: Scope,
): JsonObject {
  const planned = steps.flatMap((step) =>
    rounds(step, scope)
      .filter((round) => step.when?.(round) ?? true)
      .flatMap((round) =>
        step.edits.map((edit) => ({ edit, path: edit.path(round), value: edit.value?.(round) })),
      ),
  );
  return inOrder(planned).reduce(apply, state);
}

/** Indexes are of the list before the call, so entries are removed last, and from the back. */
function inOrder(planned: readonly Planned[]): Planned[] {
  const dropsEntry = ({ edit, path }: Planned) =>
    edit.kind === 'remove' && !edit.value && typeof path.at(-1) === 'number';
  const drops = new Map(planned.filter(dropsEntry).map((one) => [showPath(one.path), one]));
  const fromTheBack = ({ path: a }: Planned, { path: b }: Planned) =>
    b.length - a.length || Number(b.at(-1)) - Number(a.at(-1));
  return [...planned.filter((one) => !dropsEntry(one)), ...[...drops.values()].sort(fromTheBack)];
}

function apply(state: JsonObject, { edit, path, value }: Planned): JsonObject {
  try {
    return update(state, rooted(state, path), (old) => edited(edit.kind, old, value));
  } catch (thrown) {
    const message = `Cannot ${edit.kind} ${showPath(path)}: ${messageOf(thrown)}`;
    throw new SuiteFault(edit.location, sentence(message));
  }
}

/** Paths start inside the state, but people who have just written a condition begin `state.`. */
export function rooted(state: JsonObject, path: Path): Path {
  return path.length > 1 && path[0] === 'state' && !('state' in state) ? path.slice(1) : path;
}

function rounds({ loop, location }: ToolStep, scope: Scope): Scope[] {
  if (!loop) return [scope];
  const over = loop.over(scope);
  const items = isObject(over) ? Object.keys(over) : over;
  if (!isList(items)) throw new SuiteFault(location, '"for" needs a list or a map to go through.');
  // Copying descriptors keeps the scope's getters unread.
  const inherited = Object.getOwnPropertyDescriptors(scope);
  return items.map((value) =>
    Object.defineProperties({}, { ...inherited, [loop.name]: { value, enumerable: true } }),
  );
}

function edited(kind: StateEdit['kind'], old: Json | undefined, value: Json | undefined) {
  if (kind === 'set' || value === undefined) return value;
  const list = old ?? [];
  if (!isList(list)) throw new Error('it is not a list');
  if (kind === 'append') return [...list, value];
  const index = list.findIndex((item) => same(item, value));
  return index < 0 ? old : list.toSpliced(index, 1);
}
