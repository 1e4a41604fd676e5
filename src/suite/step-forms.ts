import { error, type Finding, warning } from '../base/text/finding';
import type { Location } from '../base/text/location';
import type { YamlValue } from './yaml/value';

/** One edit as it was written. */
export interface Written {
  path: string;
  location: Location;
  value?: YamlValue;
}

const STEP_KEYS = ['set', 'append', 'remove', 'for', 'if'];

/** `{PATH: VALUE}`, a bare PATH with the step's own `value`, or `{path: PATH, value: VALUE}`. */
export function editsIn(source: YamlValue, stepValue: YamlValue | undefined): Written[] {
  const named = (path: YamlValue, value?: YamlValue): Written => ({
    path: String(path.read()),
    location: path.location,
    value,
  });
  if (source.kind !== 'map') return source.items().map((path) => named(path, stepValue));
  const keys = source.entries();
  const path = keys.get('path') ?? keys.get('to') ?? keys.get('from');
  const spelledOut =
    path?.kind === 'scalar' &&
    keys.size === (keys.has('value') ? 2 : 1) &&
    (keys.has('value') || keys.has('path'));
  if (spelledOut) return [named(path, keys.get('value'))];
  return [...keys].map(([key, value]) => ({ path: key, location: value.keyLocation, value }));
}

/** Edits that are valid, but would write the same thing whatever the call's arguments are. */
export function slipsIn(
  { path, location, value }: Written,
  variables: readonly string[],
): Finding[] {
  if (STEP_KEYS.includes(path)) {
    const message = `"${path}" belongs in a list of steps: start the line with a dash. For a field of that name, write state.${path}.`;
    return [error(location, 'invalid-value', message)];
  }
  const findings: Finding[] = [];
  const dotted = path
    .replace(/\[.*\]/, '')
    .split('.')
    .slice(1, -1)
    .find((name) => variables.includes(name));
  if (dotted) {
    findings.push(
      warning(
        location,
        'literal',
        `Here "${dotted}" is a key, not the variable. For its value, write [${dotted}].`,
      ),
    );
  }
  if (value?.kind === 'scalar' && /^(state|args)[.[]\S/.test(value.typed)) {
    const fix = {
      title: 'Wrap it in ${{ }}',
      location: value.location,
      text: `\${{ ${value.typed} }}`,
    };
    findings.push(
      warning(
        value.location,
        'literal',
        'This is stored as text. To compute it, wrap it in ${{ }}.',
        fix,
      ),
    );
  }
  return findings;
}
