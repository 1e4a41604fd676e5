import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../base/data/collections';
import { fingerprint } from '../base/data/fingerprint';
import { parseJson } from '../base/data/json';
import { byPosition, type Finding, isError, startOf } from '../base/text/finding';
import { secrets } from '../base/text/secrets';
import { NO_VALUES, type Values } from '../prompt/assemble';
import type { LintContext } from '../prompt/context';
import { splitName } from '../prompt/in-file';
import type { Domain, Tool } from '../world/domain';
import { checkConfig } from './check-config';
import { configIn, type FileKind, isMisnamed, kindOfFile, ownedFiles } from './find';
import { loadAgent } from './load-agent';
import { loadDomain, NO_DOMAIN } from './load-domain';
import { loadPersonas } from './load-personas';
import { loadPrompt } from './load-prompt';
import { goneQuotes, loadRules, unknownRules } from './load-rules';
import { loadTasks } from './load-tasks';
import { loadPrompts, loadTeam, withHandoffs } from './load-team';
import { type LoadOptions, type Stamps, SuiteLoader } from './loader';
import { type Config, configSchema, DEFAULT_TIMEOUT } from './schema/config';
import { type Weights, weightsSchema } from './schema/mind';
import type { LoadedSuite, Rule, Suite, TaskEntry } from './suite';
import { fillingCheck, fillTask, unfilledInConfig, valuesIn } from './variables';
import { validate } from './yaml/validate';
import type { YamlValue } from './yaml/value';

/** Reads the suite in `dir`. Bad files give findings, and whatever is sound is still there. */
export async function loadSuite(dir: string, options: LoadOptions = {}): Promise<LoadedSuite> {
  const loader = new SuiteLoader(dir, options);
  const configFile = configIn(dir) ?? 'rehearse.yaml';
  const yaml = loader.document(configFile);
  const config = yaml && validate(yaml, configSchema, loader.findings);
  const { prompt = [], team, domain, suite } = config ? await loadShared(loader, config, yaml) : {};

  const owned = ownedFiles(dir);
  const ofKind = (kind: FileKind) => owned.filter((file) => kindOfFile(file) === kind);
  for (const file of owned.filter((one) => isMisnamed(one) && !loader.texts.has(one))) {
    const meant = file
      .replace(/\.(task|persona)s(?=\.ya?ml$)/i, '.$1')
      .replace(/\.rule(?=\.ya?ml$)/i, '.rules')
      .replace(/(?<=^|\/)rules(?=\.ya?ml$)/i, 'suite.rules');
    loader.warn(startOf(file), 'file-name', `This file is not read. Name it ${meant}.`);
  }
  const personas = loadPersonas(loader, ofKind('persona'));
  const configFindings = config ? checkConfig(config, yaml, personas) : [];
  const fill = config && ((task: YamlValue) => fillTask(task, config, yaml));
  const tools = domain?.tools ?? [];
  const rules = loadRules(loader, yaml, ofKind('rules'), tools, team);
  const context = {
    config: loader.texts.get(configFile),
    fill,
    domain,
    team,
    personas,
    hasOwnAgent: config?.agent !== undefined,
  };
  const lacksOf = config && fillingCheck({ prompt, team, lint: {} }, config);
  const tasksIn = (files: string[], from: SuiteLoader) => {
    const withFindings = (entry: TaskEntry, more: Finding[] = []): TaskEntry => {
      if (more.length === 0) return entry;
      from.report(more);
      const task = more.some(isError) ? undefined : entry.task;
      return { ...entry, task, findings: [...entry.findings, ...more] };
    };
    return loadTasks(from, files, context)
      .map((entry) => withFindings(entry, config && rules && unknownRules(entry, rules)))
      .map((entry) => withFindings(entry, entry.task && lacksOf?.(entry.task.values)));
  };
  const tasks = tasksIn(ofKind('task'), loader);
  const readTasks = (file: string, text: string) =>
    tasksIn([file], new SuiteLoader(dir, { unsaved: { [resolve(dir, file)]: text } }));
  loader.report(goneQuotes({ prompt, rules }, tasks));

  const values = config ? valuesIn(yaml) : NO_VALUES;
  const lint = config ? lintContextOf(config, values, tools, tasks) : {};
  if (config) loader.report(unfilledInConfig(yaml, lint));
  secrets.spare([...loader.texts.values()]);
  return {
    dir,
    config,
    values,
    prompt,
    team,
    lint,
    rules: yaml && rules,
    suite:
      suite && rules && !configFindings.some(isError)
        ? { ...suite, ...underRules(suite, rules), values, lint, rules, readTasks }
        : undefined,
    tasks: tasks.map((entry) => ({ ...entry, findings: distinct(entry.findings) })),
    personas,
    tools,
    servers: loader.servers,
    findings: distinct([...loader.findings, ...configFindings]),
    files: [...new Set([...loader.texts.keys()].map((name) => splitName(name).path))],
  };
}

/** What rehearse.yaml names for all tasks. They make a `suite` only if all of them are sound. */
async function loadShared(loader: SuiteLoader, config: Config, yaml: YamlValue) {
  const { limits, agents } = config;
  const ofTeam = agents && (await loadPrompts(loader, yaml.at('agents')));
  const prompt =
    ofTeam?.prompt ?? (config.prompt ? await loadPrompt(loader, yaml.at('prompt')) : []);
  const beforeDomain = loader.texts.size;
  const withTeam = async (own: SuiteLoader) => {
    const named = config.domain ? await loadDomain(own, yaml.at('domain'), limits) : NO_DOMAIN;
    return named && agents ? withHandoffs(own, named, agents, yaml.at('agents')) : named;
  };
  const domain = await loader.part('domain', yaml, withTeam);
  const team = ofTeam && loadTeam(loader, agents, yaml.at('agents'), ofTeam.names, domain);
  const beforeAgent = loader.texts.size;
  const own = await loadAgent(loader, config, yaml);
  const texts = [...loader.texts];
  // Weights change no conversation, so they are read too late to be in the fingerprint.
  const weights = config.mind?.weights
    ? loadWeights(loader, yaml.at('mind', 'weights'))
    : undefined;
  if (!domain || !own || loader.findings.some(isError)) return { prompt, team, domain };

  const stamp = (): Stamps => {
    const read = texts.map(([file, text]) => [file, fingerprint(text)] as const);
    const named = texts.filter(([file]) => file !== yaml.location.file);
    return {
      files: {
        domain: Object.fromEntries(read.slice(beforeDomain, beforeAgent)),
        agent: Object.fromEntries(read.slice(beforeAgent)),
      },
      fingerprint: fingerprintOf(config, domain, named),
      textFingerprint: fingerprintOf({ ...config, voice: undefined }, domain, named),
    };
  };
  const { memory } = loader.options;
  const last = memory?.stamped;
  const stamps =
    last?.domain === domain && isDeepStrictEqual(last.texts, texts) ? last.stamps : stamp();
  if (memory) memory.stamped = { domain, texts, stamps };
  const suite = { config, prompt, team, domain, ...own, weights, ...stamps };
  return { prompt, team, domain, suite };
}

/** A rule's quote changes no verdict, and a suite without rules keeps the fingerprints that its runs have. */
function underRules(stamps: Stamps, rules: readonly Rule[]): Partial<Suite> {
  if (rules.length === 0) return {};
  const demands = rules.map(({ spec }) => ({ ...spec, quote: undefined }));
  return {
    playFingerprint: stamps.fingerprint,
    fingerprint: fingerprint(stamps.fingerprint, demands),
    textFingerprint: fingerprint(stamps.textFingerprint, demands),
  };
}

/** `files` are the texts of the prompt, the domain and the agent, each with its name. */
function fingerprintOf(config: Config, { tools }: Domain, files: readonly unknown[]): string {
  const { variables, now, greeting, limits, models, voice, agent, instructions, unread_consent } =
    config;
  return fingerprint(
    files,
    variables,
    now,
    greeting,
    // A longer wait changes no conversation, so it must not keep a sweep from being resumed.
    { ...limits, timeout: DEFAULT_TIMEOUT, tool_timeout: undefined },
    models,
    ...[voice, agent, instructions, unread_consent, config.agents].filter(Boolean),
    // A server can change its tools while no file of the suite does.
    ...tools.flatMap(({ served, info }) => (served ? [info] : [])),
  );
}

/** Once YAML has misread a line, the other errors on that line only follow from it. */
function distinct(findings: readonly Finding[]): Finding[] {
  const lineOf = ({ file, line }: Finding) => `${file}:${line}`;
  const isMisread = (finding: Finding) => finding.rule === 'syntax' && isError(finding);
  const misread = groupBy(findings.filter(isMisread), lineOf);
  const causeOf = (finding: Finding) => misread.get(lineOf(finding))?.[0] ?? finding;
  const causes = findings.filter((finding) => causeOf(finding) === finding);
  // Tasks that share an anchor also share its mistakes.
  const once = new Map(
    causes.map((finding) => [`${lineOf(finding)}:${finding.column} ${finding.message}`, finding]),
  );
  return [...once.values()].sort(byPosition);
}

function loadWeights(loader: SuiteLoader, path: YamlValue): Weights | undefined {
  const file = loader.nameOf(path.text, path.location);
  const text = loader.text(file, path.location, 'json');
  if (text === undefined) return undefined;
  const { data } = weightsSchema.safeParse(parseJson(text));
  const message = `${file} is not a file of weights that this version can read. Make one with "rehearse almanac train".`;
  return data ? data.weights : loader.refuse(path.location, 'invalid-value', message);
}

/** What a suite tells the linter of its agent. */
function lintContextOf(
  config: Config,
  values: Values,
  tools: readonly Tool[],
  tasks: TaskEntry[],
): LintContext {
  const declared = tasks.flatMap(({ task }) => (task ? [Object.keys(task.values.variables)] : []));
  const inEveryTask = (declared[0] ?? []).filter((name) =>
    declared.every((names) => names.includes(name)),
  );
  const own = tasks.flatMap(({ task }) => task?.spec ?? []);
  const modalities = [...(config.sweep?.modalities ?? []), ...own.map(({ modality }) => modality)];
  const injections = [
    ...(config.sweep?.injections ?? []),
    ...own.map(({ injection }) => injection),
  ];
  return {
    tools: tools.map(({ info }) => info),
    variables: [...new Set([...Object.keys(values.variables), ...inEveryTask])],
    voice: config.voice !== undefined || modalities.includes('voice'),
    injects: injections.some((injection) => injection && injection !== 'none'),
    severities: config.lint,
  };
}
