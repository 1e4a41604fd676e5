// The suite's variables in its YAML files: where they are filled, and what stays unfilled.

import { child, isObject, type Json, type JsonObject } from '../base/data/json';
import type { Finding } from '../base/text/finding';
import type { Values } from '../prompt/assemble';
import type { LintContext } from '../prompt/context';
import {
  BUILT_IN,
  fill,
  findPlaceholders,
  followsDollar,
  type Unfilled,
  unfilledIn,
} from '../prompt/placeholders';
import { isRendered } from '../prompt/prompt';
import type { Config } from './schema/config';
import { assembleAll } from './team';
import type { YamlValue } from './yaml/value';

type Find = (text: string) => Unfilled[];

const inValue: Find = (text) =>
  unfilledIn(text, [], [], "Nothing is filled in a variable's own value. Write the text out.");

/** Data has single braces of its own, so of those only a likely slip counts. */
function inData(find: Find): Find {
  return (text) => find(text).filter(({ kind, meant }) => kind !== 'single' || meant);
}

const asText = (yaml: YamlValue) => String(yaml.read({ type: 'string' }));

/** Each value by its dotted name. A later file's map changes an earlier one's key by key. */
function declaredIn(files: readonly YamlValue[]): Map<string, YamlValue> {
  const declared = new Map<string, YamlValue>();
  const add = (yaml: YamlValue | undefined, prefix: string) => {
    for (const [key, value] of yaml?.entries() ?? []) {
      if (value.entries().size > 0) add(value, `${prefix}${key}.`);
      else declared.set(prefix + key, value);
    }
  };
  for (const file of files) add(file.get('variables'), '');
  return declared;
}

export function valuesIn(config: YamlValue): Values {
  return valuesOf(declaredIn([config]));
}

function valuesOf(declared: ReadonlyMap<string, YamlValue>): Values {
  const variables: [string, string][] = [];
  let typed: JsonObject = {};
  const addTexts = (name: string, yaml: YamlValue) => {
    if (yaml.kind === 'scalar') variables.push([name, asText(yaml)]);
    for (const [key, inner] of yaml.children()) addTexts(`${name}.${key}`, inner);
  };
  const nested = (into: Json | undefined, [key, ...rest]: string[], value: Json): Json =>
    key === undefined
      ? value
      : { ...(isObject(into) && into), [key]: nested(child(into, key), rest, value) };
  for (const [name, yaml] of declared) {
    addTexts(name, yaml);
    const value = read(yaml, (number, text) => (text.includes('.') ? { $float: number } : number));
    typed = nested(typed, name.split('.'), value) as JsonObject;
  }
  return { variables: Object.fromEntries(variables), typed };
}

/** `keep` stands for each number that JSON would write another way, such as 12.50. */
function read(yaml: YamlValue, keep: (number: number, text: string) => Json): Json {
  const entries = yaml.children().map(([key, inner]) => [key, read(inner, keep)] as const);
  if (yaml.kind === 'map') return Object.fromEntries(entries);
  if (yaml.kind === 'list') return entries.map(([, inner]) => inner);
  const value = yaml.read();
  return typeof value === 'number' && `${value}` !== asText(yaml)
    ? keep(value, asText(yaml))
    : value;
}

/**
 * A task with its `expect` and `mocks` filled in, and the warnings on what is left. The `user` is
 * filled when the task is played, since its `{{now}}` may be the clock's.
 */
export function fillTask(task: YamlValue, config: Config, configYaml: YamlValue) {
  const declared = declaredIn([configYaml, task]);
  const values = valuesOf(declared);
  const { variables } = values;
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
    values,
    /** The task's own, for a copy of it that is to be written. */
    own: task.get('variables') && read(task.at('variables'), (_, text) => text),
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

/** What code or a template lacks or fails on, given some values. Most tasks have the same ones. */
export function fillingCheck(prompts: Parameters<typeof assembleAll>[0], { lint, now }: Config) {
  const fillsItself = prompts.prompt.some((one) => one.part?.holes.length || isRendered(one));
  const builtIn = { now: now ?? new Date().toISOString(), persona: '', context: '' };
  const known = new Map<string, Finding[]>();
  return (values: Values): Finding[] => {
    if (!fillsItself) return [];
    const key = JSON.stringify(values);
    const findings = known.get(key) ?? [];
    if (!known.has(key)) assembleAll(prompts, { ...values, builtIn }, findings);
    known.set(key, findings);
    return findings.filter(({ rule }) => lint?.[rule] !== 'off');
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
