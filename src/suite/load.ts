import { fingerprint } from '../base/data/fingerprint';
import { type Finding, isError, warning } from '../base/text/finding';
import { byPosition, startOf } from '../base/text/location';
import { secrets } from '../base/text/secrets';
import type { Domain } from '../world/domain';
import { checkConfig } from './check-config';
import { type FileKind, isMisnamed, kindOfFile } from './file-kinds';
import { configIn, ownedFiles } from './find';
import { lintContextOf } from './lint-context';
import { loadAgent } from './load-agent';
import { loadDomain, NO_DOMAIN } from './load-domain';
import { loadPersonas } from './load-personas';
import { loadPrompt } from './load-prompt';
import { loadTasks } from './load-tasks';
import { loadWeights } from './load-weights';
import { type ReadOptions, SuiteReader } from './reader';
import { type Config, configSchema, DEFAULT_TIMEOUT } from './schema/config';
import type { LoadedSuite } from './suite';
import { unfilledInConfig } from './variables';
import { validate } from './yaml/validate';

/** Reads the suite in `dir`. Bad files give findings, and whatever is sound is still there. */
export async function loadSuite(dir: string, options: ReadOptions = {}): Promise<LoadedSuite> {
  const reader = new SuiteReader(dir, options);
  const configFile = configIn(dir) ?? 'rehearse.yaml';
  const source = reader.document(configFile);
  const config = source && validate(source, configSchema, reader.findings);
  const prompt = source && config?.prompt ? loadPrompt(reader, source.at('prompt')) : [];
  const beforeDomain = reader.texts.size;
  const domain =
    config &&
    (config.domain ? await loadDomain(reader, source.at('domain'), config.limits) : NO_DOMAIN);
  const beforeAgent = reader.texts.size;
  const agent =
    source && config?.agent?.module
      ? await loadAgent(reader, source.at('agent', 'module'), config.limits)
      : undefined;
  const shared = [...reader.texts].filter(([file]) => file !== configFile);
  const read = [...reader.texts].map(([file, text]) => [file, fingerprint(text)] as const);
  const files = {
    domain: Object.fromEntries(read.slice(beforeDomain, beforeAgent)),
    agent: Object.fromEntries(read.slice(beforeAgent)),
  };
  // Weights change no conversation, so they are read too late to be in the fingerprint.
  const weights =
    source && config?.mind?.weights ? loadWeights(reader, source.at('mind', 'weights')) : undefined;
  const sharedFindings = [...reader.findings];

  const owned = ownedFiles(dir);
  const ofKind = (kind: FileKind) => owned.filter((file) => kindOfFile(file) === kind);
  reader.findings.push(...owned.filter(isMisnamed).map(misnamed));
  const personas = loadPersonas(reader, ofKind('persona'));
  const configFindings = config ? checkConfig(config, source, personas) : [];
  const tasks = loadTasks(reader, ofKind('task'), {
    config,
    configSource: source,
    domain,
    personas,
  });

  const sound =
    config &&
    domain &&
    (agent || !config.agent?.module) &&
    ![...sharedFindings, ...configFindings].some(isError);
  const lint = lintContextOf(config, domain?.tools ?? [], tasks);
  if (config) reader.report(unfilledInConfig(source, lint));
  secrets.spare([...reader.texts.values()]);
  return {
    dir,
    config,
    prompt,
    lint,
    suite: sound
      ? {
          config,
          prompt,
          lint,
          domain,
          agent,
          weights,
          fingerprint: fingerprintOf(config, domain, shared),
          files,
        }
      : undefined,
    tasks: tasks.map((entry) => ({ ...entry, findings: distinct(entry.findings) })),
    personas,
    tools: domain?.tools ?? [],
    servers: reader.servers,
    findings: distinct([...reader.findings, ...configFindings]),
    files: [...reader.texts.keys()],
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
    ...[voice, agent, instructions, unread_consent].filter(Boolean),
    // A server can change its tools while no file of the suite does.
    ...tools.flatMap(({ served, info }) => (served ? [info] : [])),
  );
}

function misnamed(file: string): Finding {
  const message = `This file is not read. Name it ${file.replace(/s(\.ya?ml)$/i, '$1')}.`;
  return warning(startOf(file), 'file-name', message);
}

/** Once YAML has misread a line, the other errors on that line only follow from it. */
function distinct(findings: readonly Finding[]): Finding[] {
  const lineOf = ({ file, line }: Finding) => `${file}:${line}`;
  const misread = new Map<string, Finding>();
  for (const finding of findings) {
    const cause = finding.rule === 'syntax' && isError(finding);
    if (cause && !misread.has(lineOf(finding))) misread.set(lineOf(finding), finding);
  }
  const causes = findings.filter(
    (finding) => (misread.get(lineOf(finding)) ?? finding) === finding,
  );
  // Tasks that share an anchor also share its mistakes.
  const once = new Map(
    causes.map((finding) => [`${lineOf(finding)}:${finding.column} ${finding.message}`, finding]),
  );
  return [...once.values()].sort(byPosition);
}
