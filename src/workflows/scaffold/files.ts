import { Document, isCollection, isMap, isPair, isScalar, visit } from 'yaml';
import type { Json, JsonObject } from '../../base/data/json';
import { excerpt } from '../../base/text/wording';
import { nameOf, type PromptFile, type Variables } from '../../prompt/prompt';
import type { AgentModel } from '../../suite/edit-config';
import { citation, type PromptRule, placeholdersIn } from './prompt';
import { morningOf, sampleVariable } from './sample-by-name';
import { sampleResult } from './sample-results';
import type { Subject, WrittenTask } from './task';

export const FILES = {
  config: 'rehearse.yaml',
  domain: 'tools.domain.yaml',
  starters: 'starter.task.yaml',
  drafts: 'drafted.task.yaml',
  rules: 'drafted.rules.yaml',
  leftOut: 'left-out.yaml',
};

const MAX_INLINE_LENGTH = 72;
/** These read best with a line for each entry, however short. */
const BLOCKS = ['user', 'expect', 'script', 'mocks', 'judge', 'instructions'];

/** What rehearse.yaml says beside the prompt. A placeholder with no `variables` entry gets a sample. */
interface Settings {
  domain?: string;
  model?: AgentModel;
  now?: string;
  variables?: Variables;
}

export function configFile({ prompt, today }: Subject, settings: Settings): string {
  const { domain, model, now = morningOf(today) } = settings;
  return fileOf([
    ...yamlLines({ version: 1, prompt: nameOf(prompt), ...(domain && { domain }) }),
    remarked({ now }, 'Fixed, so that the sample dates keep their meaning.'),
    '',
    ...variables(prompt, today, new Map(Object.entries(settings.variables ?? {}))),
    ...models(model),
  ]);
}

function variables(prompt: PromptFile, today: Date, given: Map<string, string>): string[] {
  const entries = placeholdersIn(prompt).map(({ name, line, doubtful }) => {
    const entry = { [name]: given.get(name) ?? sampleVariable(name, today) };
    return doubtful && !given.has(name)
      ? `  # ${remarked(entry, `REVIEW: line ${line} has it in quotes or code, so it is left as it is.`)}`
      : remarked(entry, `REVIEW: a sample value, for line ${line}.`, 2);
  });
  if (entries.length === 0) return [];
  return [
    "# The prompt's placeholders. Give each a value like those that it gets in production.",
    entries.every((entry) => entry.startsWith('  #')) ? '# variables:' : 'variables:',
    ...entries,
    '',
  ];
}

function models(model: AgentModel | undefined): string[] {
  if (!model)
    return [
      '# With no model, episodes run on a rule-based stand-in. To test the prompt itself, name one:',
      '# models:',
      '#   agent: { name: qwen3, base_url: "http://localhost:11434/v1" }',
    ];
  const { base_url, api_key_env } = model;
  const agent = Object.fromEntries(Object.entries(model).filter(([, value]) => value));
  const hint = '    # api_key_env: MY_API_KEY  # This server gets a key only if you name one.';
  return [
    'models:',
    '  agent:',
    ...yamlLines(agent, 4),
    ...(base_url && !api_key_env ? [hint] : []),
  ];
}

export function domainFile(imported: string, subject: Subject): string {
  return fileOf([
    '# Your tool definitions, with what they do not say. Each line marked REVIEW is a guess.',
    '#   effect      read, write, irreversible (needs consent) or transfer (hands over)',
    '#   confirm     false, if your prompt lets an irreversible tool be used unasked',
    '#   identifies  a successful call establishes who the customer is',
    '#   public      may be called before that',
    '#   returns     is made up. Paste in a real result; ${{ args.x }} is an argument of the call',
    ...yamlLines({ import: imported }),
    '',
    'tools:',
    ...subject.tools.flatMap((tool) => {
      const { name, effect, reason, unsure, access } = tool;
      const doubt = unsure ? 'unsure, so on the safe side: ' : '';
      return [
        ...keyLines(name, 2),
        remarked({ effect }, `REVIEW: ${doubt}${reason}.`, 4),
        ...(access ? [remarked({ [access.key]: true }, `REVIEW: ${access.reason}.`, 4)] : []),
        ...yamlLines({ returns: sampleResult(tool, subject) }, 4),
        '',
      ];
    }),
  ]);
}

export function starterFile(tasks: readonly WrittenTask[]): string {
  const signedIn = [
    '# "identified: true" turns the identity check off, since it rests on a guess. Once "identifies"',
    '# and "public" are right in the domain, take those lines out.',
  ];
  return fileOf([
    '# Written by rule, with made-up values. Edit them until they are cases that your policy allows.',
    '# While a task has "generated: true", a failure that is the fault of the task is left ungraded.',
    ...(tasks.some(({ identified }) => identified) ? signedIn : []),
    ...listLines('tasks', tasks),
  ]);
}

export function draftsFile(tasks: WrittenTask[], author: string, untested: PromptRule[]): string {
  return fileOf([
    caveat(author, 'The tasks are valid, but may misread the prompt.'),
    ...listLines('tasks', tasks),
    ...(untested.length > 0 ? ['# These sentences of the prompt got no rule and no task:'] : []),
    ...untested.map((rule) => comment(citation(rule))),
  ]);
}

export function rulesFile(rules: readonly JsonObject[], author: string): string {
  return fileOf([
    caveat(author, 'Each holds in every episode, so read it against its quote.'),
    ...listLines('rules', rules),
  ]);
}

export function caveat(author: string, doubt: string): string {
  return comment(`REVIEW: drafted by a model (${author}). ${doubt}`);
}

export function listLines(key: string, entries: readonly JsonObject[]): string[] {
  const lines = (entry: JsonObject) =>
    yamlLines(entry, 4).map((line, index) => (index === 0 ? `  - ${line.trimStart()}` : line));
  return [`${key}:`, ...entries.flatMap((entry) => [...lines(entry), ''])];
}

/** YAML as a person would lay it out: what is short goes on one line. `indent` counts spaces. */
export function yamlLines(value: Json, indent = 0): string[] {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, (_, node, path) => {
    const parent = path.at(-1);
    const key = isPair(parent) && isScalar(parent.key) ? String(parent.key.value) : '';
    if (!isCollection(node) || node === document.contents || BLOCKS.includes(key)) return;
    const written = JSON.stringify(node.toJSON());
    const isWords = !isMap(node) && node.items.every(isScalar);
    // Inside braces an expression needs quotes, which whoever edits it would forget.
    node.flow =
      (isWords || isMap(node)) &&
      !written.includes('${{') &&
      written.length <= (isWords ? 2 * MAX_INLINE_LENGTH : MAX_INLINE_LENGTH);
  });
  return document
    .toString({ lineWidth: 0 })
    .trimEnd()
    .split('\n')
    .map((line) => ' '.repeat(indent) + line);
}

/** A key whose value is on the lines that follow. */
export function keyLines(key: string, indent: number): string[] {
  return yamlLines({ [key]: null }, indent).map((line) => line.replace(/ null$/, ''));
}

/** One line, whatever the text holds, so that nothing in it can become a key. */
function comment(text: string): string {
  return `# ${excerpt(text.replace(/\p{Cc}/gu, ' '), 300)}`;
}

/** A key with a short value, and a remark beside it. */
export function remarked(entry: Json, remark: string, indent = 0): string {
  const [first, ...rest] = yamlLines(entry, indent);
  // After a text of several lines, a remark would be part of it.
  return rest.length > 0
    ? [' '.repeat(indent) + comment(remark), first, ...rest].join('\n')
    : `${first}  ${comment(remark)}`;
}

export function fileOf(lines: readonly string[]): string {
  return `${lines.join('\n').trimEnd()}\n`;
}
