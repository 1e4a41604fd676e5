import { groupBy } from '../base/data/collections';
import { diff } from '../base/data/diff';
import { fingerprint } from '../base/data/fingerprint';
import { asText, isList, isObject, type Json, type JsonObject, leaves } from '../base/data/json';
import type { JsonSchema } from '../base/data/json-schema';
import { error, type Finding, isError, movedDown, startOf, warning } from '../base/text/finding';
import { unknownName } from '../base/text/suggest';
import { NO_VALUES } from '../prompt/assemble';
import { type Mock, type MockList, mockedTool } from '../world/declared-tool';
import type { Domain, Tool } from '../world/domain';
import type { SetupStep } from '../world/set-up';
import { Compiler, TOOL_VARIABLES } from './compiler';
import { compileAnswers, compileExpectations, placesOf } from './expectations';
import { readArguments } from './expected-calls';
import { stemOf } from './find';
import { type KnownTasks, type ReadTask, Rereading } from './known-tasks';
import { findPersona } from './load-personas';
import { checkTeamOf } from './load-team';
import type { SuiteLoader } from './loader';
import {
  fullTaskListSchema,
  type Marks,
  type TaskSpec,
  taskListSchema,
  taskSchema,
} from './schema/task';
import type { PersonaEntry, Task, TaskEntry } from './suite';
import type { Member } from './team';
import type { fillTask } from './variables';
import { unknownNames, validate } from './yaml/validate';
import type { YamlValue } from './yaml/value';

/** With no `domain`, because it is broken, tasks are only checked for their shape. */
interface TaskContext {
  /** The text of rehearse.yaml. */
  config: string | undefined;
  /** Absent if rehearse.yaml is broken. */
  fill?: (task: YamlValue) => ReturnType<typeof fillTask>;
  domain: Domain | undefined;
  team?: readonly Member[];
  hasOwnAgent?: boolean;
  personas: PersonaEntry[];
}

const ALL_TEXT: JsonSchema = { type: ['string', 'array', 'object'] };
Object.assign(ALL_TEXT, { items: ALL_TEXT, additionalProperties: ALL_TEXT });

export function loadTasks(loader: SuiteLoader, files: string[], context: TaskContext): TaskEntry[] {
  const { memory } = loader.options;
  const { config, domain } = context;
  const last = memory?.tasks;
  const earlier = last?.config === config && last?.domain === domain ? last?.files : undefined;
  const known = new Map<string, KnownTasks>();
  const entries = files.flatMap((file) => {
    const loaded = loadFile(loader, file, context, earlier?.get(file));
    if (loaded.known) known.set(file, loaded.known);
    return loaded.entries;
  });
  if (memory) memory.tasks = { config, domain, files: known };
  const byId = groupBy(entries, ({ id }) => id);
  return entries.map((entry) => {
    const { id, location } = entry;
    const [first = entry] = byId.get(id) ?? [];
    if (first === entry) return entry;
    const message = `The task "${id}" is already defined at ${first.location.file}:${first.location.line}. Give each task its own id.`;
    const finding = error(location, 'repeated-id', message);
    loader.findings.push(finding);
    return { id, location, findings: [...entry.findings, finding] };
  });
}

function loadFile(loader: SuiteLoader, file: string, context: TaskContext, earlier?: KnownTasks) {
  const hasSamePersona = ({ spec, persona }: Task) =>
    JSON.stringify(findPersona(context.personas, spec.persona)?.persona) ===
    JSON.stringify(persona);
  let reading = new Rereading('', undefined, hasSamePersona);
  const {
    documents,
    unreadable,
    findings: slips,
  } = loader.yaml(file, (text) => {
    reading = new Rereading(text, earlier, hasSamePersona);
    const abridged = loader.parsed(file, reading.abridged, 'tasks', reading.lineNumbers);
    const fits = reading.fits(abridged.documents.flatMap(tasksIn));
    return fits ? abridged : loader.parsed(file, text, 'tasks');
  });
  const strays = documents.flatMap(straysIn);
  const tasks = documents.flatMap(tasksIn);
  loader.report(strays);
  if (tasks.length + unreadable.length === 0)
    loader.warn(startOf(file), 'no-tasks', 'This file holds no task.');
  const nameless = (index: number) =>
    tasks.length > 1 ? `${stemOf(file)}-${index + 1}` : stemOf(file);
  // A stray key beside the list has most likely slipped out of the task above it.
  const above = strays.map(({ line }) => tasks.findLast(({ extent }) => extent.line <= line));
  const entries = tasks.map((written, index): TaskEntry => {
    const read = reading.next(written, slips, () => readTask(written, nameless(index), context));
    const { id, location, task, moved } = read;
    const here = (finding: Finding) =>
      finding.file === file ? movedDown(finding, moved) : finding;
    const own = read.own.map(here);
    loader.report([...own, ...read.unfilled.map(here)]);
    const findings = [
      ...slips.filter((slip) => written.drawsOn(slip.line)),
      ...strays.filter((_, at) => (above[at] ?? written) === written),
      ...own,
    ];
    const sound = findings.some(isError) ? undefined : task;
    return { id, location: movedDown(location, moved), task: sound, moved, findings };
  });
  const broken = unreadable.map((entry) => ({
    ...entry,
    id: entry.id ?? `${file}:${entry.location.line}`,
  }));
  return {
    entries: [...entries, ...broken].sort((a, b) => a.location.line - b.location.line),
    // A slip that hides all of a file's tasks is soon put right.
    known: tasks.length > 0 ? reading.known : earlier,
  };
}

function listIn(document: YamlValue): YamlValue | undefined {
  return document.get('tasks') ?? document.get('task');
}

function tasksIn(document: YamlValue): YamlValue[] {
  return (listIn(document) ?? document).items();
}

function straysIn(document: YamlValue): Finding[] {
  const findings: Finding[] = [];
  if (listIn(document)) validate(document, taskListSchema, findings, fullTaskListSchema);
  return findings;
}

function readTask(written: YamlValue, fallbackId: string, context: TaskContext): ReadTask {
  const {
    filled: yaml = written,
    user = yaml.at('user'),
    unfilled = [],
    values = NO_VALUES,
    own: variables,
  } = context.fill?.(written) ?? {};
  const id = asText(yaml.get('id')?.read({ type: 'string' }) ?? fallbackId);
  const own: Finding[] = [];
  const spec = validate(yaml, taskSchema, own);
  if (spec?.user.knows) spec.user.knows = readKnows(yaml.at('user', 'knows'), own);
  if (spec && isObject(variables)) spec.variables = variables;
  const compiled = spec && compileTask(id, spec, { yaml, user }, context, own);
  const task = compiled && { ...compiled, values };
  return { id, location: yaml.at('id').location, task, own, unfilled };
}

/** Checks what the schema cannot see: names that must exist, and keys that need one another. */
function compileTask(
  id: string,
  { skip, known_failure, ...spec }: TaskSpec & Marks,
  { yaml, user }: Record<'yaml' | 'user', YamlValue>,
  { domain, team, hasOwnAgent = false, personas }: TaskContext,
  findings: Finding[],
): Omit<Task, 'values'> | undefined {
  findings.push(...checkPersona(spec, yaml, personas), ...checkCritical(spec, yaml));
  if (spec.reward_basis && !spec.grading) {
    const message = '"reward_basis" counts only under "grading: tau2".';
    findings.push(warning(yaml.at('reward_basis').keyLocation, 'invalid-value', message));
  }
  if (!domain) return undefined;

  findings.push(...checkScript(spec, yaml, domain));
  const mocks = yaml.get('mocks');
  const tools = mocks ? withMocks(domain, mocks, findings) : domain.tools;
  const setup = compileSetup(domain, yaml.get('setup'), findings);
  const expected = yaml.get('expect') ?? yaml.at('id');
  const lines = compileAnswers(user, domain, findings);
  const expect = compileExpectations(spec, expected, lines.answers, domain, findings);
  const places = { ...placesOf(expected), ...lines.places };
  for (const index of spec.critical?.keys() ?? [])
    places[`critical.${index}`] = yaml.at('critical', index).location;
  if (spec.quote) places.quote = yaml.at('quote').location;
  const { location } = yaml.at('id');
  const persona = findPersona(personas, spec.persona)?.persona;
  const marks = { skip, known_failure };
  const task = persona && {
    id,
    spec,
    marks,
    persona,
    tools,
    team,
    setup,
    expect,
    places,
    location,
  };
  if (task) findings.push(...checkTeamOf(task, expected, hasOwnAgent));
  return task;
}

function checkPersona(spec: TaskSpec, yaml: YamlValue, personas: PersonaEntry[]): Finding[] {
  const entry = findPersona(personas, spec.persona);
  if (entry?.persona) return [];
  const { location } = yaml.at('persona');
  const ids = personas.map((known) => known.id);
  if (!entry) return [unknownName(location, 'persona', spec.persona, ids)];
  const message = `The persona "${entry.id}" has an error in ${entry.location?.file}.`;
  return [error(location, 'broken-persona', message)];
}

function checkCritical({ user }: TaskSpec, yaml: YamlValue): Finding[] {
  const facts = isObject(user.knows) ? Object.keys(user.knows) : [];
  const unknown = unknownNames(yaml.get('critical')?.items() ?? [], 'fact', facts);
  const advice = 'Critical fields are names in "user.knows".';
  return unknown.map((finding) => ({ ...finding, message: `${finding.message} ${advice}` }));
}

function checkScript({ user }: TaskSpec, yaml: YamlValue, { tools }: Domain): Finding[] {
  const own = tools.flatMap(({ info }) => (info.side === 'user' ? info.name : []));
  const key = user.script ? 'script' : 'opening';
  return (user[key] ?? []).flatMap((step, index) => {
    if (typeof step === 'string' || 'said' in step || own.includes(step.tool)) return [];
    const { location } = yaml.at('user', key, index, 'tool');
    return { ...unknownName(location, "customer's tool", step.tool, own), rule: 'unknown-tool' };
  });
}

/** What a customer knows, with each value as it was typed, at any depth. */
function readKnows(yaml: YamlValue, findings: Finding[]): TaskSpec['user']['knows'] {
  if (yaml.kind === 'empty') return undefined;
  for (const [name, value] of yaml.entries()) {
    if (value.kind === 'empty')
      findings.push(error(value.keyLocation, 'missing-key', `"${name}" has no value.`));
  }
  const known = yaml.read(ALL_TEXT);
  if (isObject(known)) return known;
  if (!isList(known)) return String(known);
  // A list of `- name: value` is a map by another spelling, unless a name comes twice.
  const named = known.flatMap((entry) => (isObject(entry) ? Object.entries(entry) : []));
  const isMap = known.every(isObject) && new Set(named.map(([name]) => name)).size === named.length;
  return isMap ? Object.fromEntries(named) : known.map(asLine);
}

function asLine(entry: Json): string {
  return leaves(entry)
    .map(([path, value]) => [...path, value].join(': '))
    .join(', ');
}

function compileSetup(domain: Domain, yaml: YamlValue | undefined, findings: Finding[]) {
  const compiler = new Compiler(findings, ['state', 'now']);
  if (yaml?.kind !== 'list') return compiler.steps(yaml);
  const known = [...domain.functions.keys(), ...domain.tools.map(({ info }) => info.name)];
  return yaml.items().map((step): SetupStep => {
    const name = step.get('call');
    if (!name) return compiler.step(step);
    const call = name.text;
    if (!known.includes(call)) findings.push(unknownName(name.location, 'function', call, known));
    if ([...step.entries().keys()].some((key) => key !== 'call' && key !== 'args')) {
      const message = 'A step with "call" takes only "args" beside it.';
      findings.push(error(step.location, 'invalid-value', message));
    }
    const tool = domain.tools.find(({ info }) => info.name === call);
    if (tool?.served) {
      const message = `${call} belongs to an MCP server, which set-up never calls. Give the server its data when it starts.`;
      findings.push(error(name.location, 'invalid-value', message));
    }
    const args = step.get('args')?.read(tool?.info.parameters);
    return { call, args: isObject(args) ? args : {}, location: step.location };
  });
}

function withMocks({ tools, compare }: Domain, mocks: YamlValue, findings: Finding[]): Tool[] {
  const names = tools.map(({ info }) => info.name);
  for (const [name, { keyLocation }] of mocks.entries()) {
    if (!names.includes(name)) findings.push(unknownName(keyLocation, 'tool', name, names));
  }
  const compiler = new Compiler(findings, TOOL_VARIABLES);
  const compile = (mock: YamlValue): Mock =>
    mock.get('returns')
      ? { returns: compiler.value(mock.at('returns')) }
      : { error: compiler.value(mock.at('error')) };
  return tools.map((tool) => {
    const entries = (mocks.get(tool.info.name)?.items() ?? []).map((yaml) => ({
      ...readArguments(yaml, tool.info, 'partial', findings),
      mock: compile(yaml),
    }));
    const lists = groupBy(entries, ({ args, where }) =>
      fingerprint(
        Object.keys(args)
          .sort()
          .map((key) => [key, args[key]]),
        where?.source,
      ),
    );
    const rules = { ...compare, ignore: [], partial: true };
    const listOf = (own: typeof entries): MockList => {
      const { args = {}, where } = own[0] ?? {};
      const selects = (given: JsonObject) =>
        diff(args, given, rules, ['calls', tool.info.name]).length === 0 &&
        (where?.test(given) ?? true);
      const isChoosy = where !== undefined || Object.keys(args).length > 0;
      return { mocks: own.map(({ mock }) => mock), ...(isChoosy && { selects }) };
    };
    return lists.size > 0 ? mockedTool(tool, [...lists.values()].map(listOf)) : tool;
  });
}
