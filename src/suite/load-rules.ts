import { propertiesOf } from '../base/data/json-schema';
import { memoize } from '../base/data/memoize';
import { type Finding, isError, type Location, movedDown, warning } from '../base/text/finding';
import { unknownName } from '../base/text/suggest';
import { excerpt } from '../base/text/wording';
import { SAFETY_CHECKS } from '../prompt/context';
import { type Placed, placeQuotes } from '../prompt/quotes';
import { type Survey, survey } from '../world/cel/survey';
import type { Tool } from '../world/domain';
import { Compiler } from './compiler';
import type { SuiteLoader } from './loader';
import { type RuleSpec, ruleList, rulesFileSchema } from './schema/rule';
import type { LoadedSuite, Rule, TaskEntry } from './suite';
import { filesOf, type Member } from './team';
import { validate } from './yaml/validate';
import type { YamlValue } from './yaml/value';

export const CONVERSATION_NAMES = ['calls', 'messages', 'state', 'before', 'now'];

type Known = { tools: readonly Tool[]; team: readonly Member[] };
type Quoting = Pick<LoadedSuite, 'prompt' | 'rules'>;

/** The rules of rehearse.yaml and of `files`. If one has an error there are none, since leaving it out would pass what it should fail. */
export function loadRules(
  loader: SuiteLoader,
  config: YamlValue | undefined,
  files: readonly string[],
  tools: readonly Tool[],
  team: readonly Member[] = [],
): Rule[] | undefined {
  const earlier = loader.findings.length;
  const lists = files.flatMap((file) =>
    loader.yaml(file).documents.flatMap((document) => {
      if (document.kind === 'list') return document;
      return validate(document, rulesFileSchema, loader.findings) ? document.at('rules') : [];
    }),
  );
  const rules = new Map<string, Rule>();
  for (const list of [config?.get('rules') ?? [], lists].flat()) {
    const specs = (list.kind !== 'empty' && validate(list, ruleList, loader.findings)) || [];
    for (const [index, spec] of specs.entries()) {
      const rule = compileRule(spec, list.at(index), { tools, team }, loader.findings);
      const first = rules.get(rule.id)?.location;
      if (first || SAFETY_CHECKS.some((kind) => kind === rule.id)) {
        const owner = first ? `the rule at ${first.file}:${first.line}` : 'a built-in safety check';
        loader.refuse(rule.location, 'repeated-id', `"${rule.id}" is the name of ${owner}.`);
      } else rules.set(rule.id, rule);
    }
  }
  return loader.findings.slice(earlier).some(isError) ? undefined : [...rules.values()];
}

function compileRule(spec: RuleSpec, yaml: YamlValue, known: Known, findings: Finding[]): Rule {
  const [when, check] = (['when', 'check'] as const).map((key) => {
    const written = spec[key] === undefined ? undefined : yaml.at(key);
    const earlier = findings.length;
    const holds = written && new Compiler(findings, CONVERSATION_NAMES).condition(written);
    if (!holds || findings.length > earlier) return undefined;
    const about = survey(written.text);
    findings.push(...misnamed(about, written.location, known));
    return { holds, ...about };
  });
  const { location } = yaml.at('id');
  return { id: spec.id, spec, location, quotedAt: yaml.get('quote')?.location, when, check };
}

/** A misspelt name would let a rule hold for ever. Logs may be all that a suite without tools grades. */
function misnamed(about: Survey, at: Location, { tools, team }: Known): Finding[] {
  const infos = tools.map(({ info }) => info);
  const parameters = infos.map((info) => [...propertiesOf(info.parameters).keys()]);
  const unknown = (kind: string, names: readonly string[], known: readonly string[]) =>
    [...new Set(known.length > 0 ? names : [])]
      .filter((name) => !known.includes(name))
      .map(
        (name): Finding => ({
          ...unknownName(at, kind, name, known),
          severity: 'warning',
          fix: undefined,
        }),
      );
  return [
    ...unknown(
      'tool',
      about.tools,
      infos.map(({ name }) => name),
    ),
    ...unknown('argument', about.args, [...new Set(parameters.flat())]),
    ...unknown(
      'agent',
      about.agents.filter(Boolean),
      team.map(({ name }) => name),
    ),
    ...unknown('side', about.sides, ['agent', 'user']),
  ];
}

const quotesOf = (rules: readonly Rule[] = []) =>
  rules.flatMap(({ id, spec: { quote }, when, check }) => {
    const about = [id, when?.tools ?? [], check?.tools ?? []].flat().join(' ');
    return quote ? { text: quote, about } : [];
  });

const placesOfRules = memoize(({ prompt, rules }: Quoting) => placeQuotes(prompt, quotesOf(rules)));

/** Where each quote of a rule or a task stands, by its text. A task has no say in where a rule's does. */
export function placesOfQuotes(suite: Quoting, tasks: readonly TaskEntry[]): Map<string, Placed> {
  const ofRules = placesOfRules(suite);
  const own = tasks.flatMap(({ id, task }) => {
    const text = task?.spec.quote;
    return text && !ofRules.has(text) ? { text, about: id } : [];
  });
  const ofTasks =
    own.length > 0 ? placeQuotes(suite.prompt, [...own, ...quotesOf(suite.rules)]) : [];
  return new Map([...ofTasks, ...ofRules]);
}

/** The sentence of the prompt that a rule quotes, if it is still there. With `agent`, only that one's prompt is searched. */
export function sentenceOf(suite: Quoting & Pick<LoadedSuite, 'team'>, id: string, agent?: string) {
  const { prompt, rules, team } = suite;
  const quote = rules?.find((rule) => rule.id === id)?.spec.quote;
  const member = team?.find(({ name }) => name === agent);
  const own = member ? { prompt: filesOf(member, prompt), rules } : suite;
  return quote === undefined ? undefined : placesOfRules(own).get(quote)?.at;
}

/** A warning for each quote that is no longer in the prompt. */
export function goneQuotes(
  { prompt, rules = [] }: Quoting,
  tasks: readonly TaskEntry[],
): Finding[] {
  const quoted = [
    ...rules.map(({ spec, quotedAt }) => ({
      quote: spec.quote,
      at: quotedAt,
      effect: 'The rule still holds.',
    })),
    ...tasks.map(({ task, moved = 0 }) => ({
      quote: task?.spec.quote,
      at: task?.places.quote && movedDown(task.places.quote, moved),
      effect: 'The task still runs.',
    })),
  ].filter((one): one is { quote: string; at: Location; effect: string } => Boolean(one.quote));
  if (quoted.length === 0 || prompt.length === 0) return [];
  const places = placesOfQuotes({ prompt, rules }, tasks);
  return quoted.flatMap(({ quote, at, effect }) => {
    const { at: found, nearest } = places.get(quote) ?? {};
    if (found) return [];
    const hint = nearest ? ` The nearest is at ${nearest.file}:${nearest.line}.` : '';
    const fix = nearest && {
      title: `Quote "${excerpt(nearest.quote, 60)}"`,
      location: at,
      text: JSON.stringify(nearest.quote.replace(/\s+/g, ' ')),
    };
    return warning(at, 'gone-quote', `This is not in the prompt. ${effect}${hint}`, fix);
  });
}

/** A task that is to keep a rule which is not there could not fail, so it does not run. */
export function unknownRules(
  { task, location, moved = 0 }: TaskEntry,
  rules: readonly Rule[],
): Finding[] {
  const known = [...rules.map(({ id }) => id), ...SAFETY_CHECKS];
  return (task?.expect.keeps ?? []).flatMap((id, index) => {
    const at = movedDown(task?.places[`keeps.${index}`] ?? location, moved);
    return known.includes(id) ? [] : unknownName(at, 'rule', id, known);
  });
}
