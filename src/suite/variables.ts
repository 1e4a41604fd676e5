// The suite's variables in its YAML files: where they are filled, and what stays unfilled.

import type { Finding } from '../base/text/finding';
import type { LintContext } from '../prompt/context';
import {
  BUILT_IN,
  fill,
  findPlaceholders,
  followsDollar,
  type Unfilled,
  unfilledIn,
} from '../prompt/placeholders';
import type { Config } from './schema/config';
import type { YamlValue } from './yaml/value';

type Find = (text: string) => Unfilled[];

const inValue: Find = (text) =>
  unfilledIn(text, [], [], "Nothing is filled in a variable's own value. Write the text out.");

/** Data has single braces of its own, so of those only a likely slip counts. */
function inData(find: Find): Find {
  return (text) => find(text).filter(({ kind, meant }) => kind !== 'single' || meant);
}

/**
 * A task with its `expect` and `mocks` filled in, and the warnings on what is left. The `user` is
 * filled when the task is played, since its `{{now}}` may be the clock's.
 */
export function fillTask(task: YamlValue, config: Config, configYaml: YamlValue) {
  const asText = (yaml: YamlValue) => String(yaml.read({ type: 'string' }));
  const declared = new Map(
    [configYaml, task].flatMap((file) => [...(file.get('variables')?.entries() ?? [])]),
  );
  const variables = Object.fromEntries([...declared].map(([name, value]) => [name, asText(value)]));
  const ownNow = task.get('now');
  const now = ownNow?.kind === 'scalar' ? asText(ownNow) : config.now;
  const builtIn: Record<string, string> = now ? { now } : {};

  const names = Object.keys(variables);
  const inBrief: Find = (text) => unfilledIn(text, names, BUILT_IN);
  const inGrading: Find = (text) => unfilledIn(text, names, Object.keys(builtIn));
  // CEL's compiler speaks for `${{ }}`.
  const besideCel: Find = (text) => inGrading(text).filter((one) => !followsDollar(one, text));
  const within = (key: string) => [...(task.get(key)?.entries() ?? [])];
  const warn = (yaml: YamlValue | undefined, find: Find) => warnings(yaml, find, config.lint);
  const filling = {
    fill: (text: string) => fill(text, variables, builtIn),
    variableOf(text: string) {
      const [first] = findPlaceholders(text);
      return first?.start === 0 && first.end === text.length ? declared.get(first.name) : undefined;
    },
  };
  return {
    filled: task.filling(['expect', 'mocks'], filling),
    /** For what its lines expect. */
    user: task.filling(['user'], filling).at('user'),
    unfilled: [
      ...warn(task.get('variables'), inValue),
      ...within('user').flatMap(([key, value]) =>
        warn(value, key === 'knows' ? inData(inBrief) : inBrief),
      ),
      ...warn(task.get('mocks'), inData(besideCel)),
      ...within('expect').flatMap(([key, value]) =>
        warn(value, inData(key === 'state' ? besideCel : inGrading)),
      ),
    ],
  };
}

export function unfilledInConfig(config: YamlValue, lint: LintContext): Finding[] {
  const inGreeting: Find = (text) => unfilledIn(text, lint.variables ?? []);
  return [
    ...warnings(config.get('variables'), inValue, lint.severities),
    ...warnings(config.get('greeting'), inGreeting, lint.severities),
  ];
}

function warnings(yaml: YamlValue | undefined, find: Find, severities: Config['lint']): Finding[] {
  const rule = 'unfilled-variable';
  const severity = severities?.[rule] ?? 'warning';
  if (!yaml || severity === 'off') return [];
  return yaml.texts().flatMap((scalar) => {
    const text = scalar.text;
    return find(text).map(({ start, end, message, meant }): Finding => {
      // An escape or a line break inside the braces hides their place.
      const location = scalar.locationOf(text.slice(start, end));
      const fix = meant && location && { title: `Change to ${meant}`, location, text: meant };
      return { ...(location ?? scalar.location), rule, severity, message, ...(fix && { fix }) };
    });
  });
}
