import { type Json, leaves, type Path } from '../base/data/json';
import { error, type Finding } from '../base/text/finding';
import { serverProblem, variableProblem } from '../base/text/server-url';
import { nearest, unknownName } from '../base/text/suggest';
import { RULES } from '../prompt/lint';
import { secretsIn } from '../prompt/secrets';
import { findPersona } from './load-personas';
import type { Config } from './schema/config';
import { type ModelSettings, modelSettings } from './schema/model';
import type { PersonaEntry } from './suite';
import type { YamlValue } from './yaml/value';

/** Rehearse fills these in itself. */
const RESERVED = ['model', 'messages', 'input', 'tools', 'stream'];

const OF_A_SERVER = ['base_url', 'api_key_env', 'api_version'] as const;

/** The name of a setting that holds a key. `max_tokens` and `prompt_cache_key` hold none. */
const KEY_NAME =
  /api.?key|secret|authori[sz]ation|passw(?:or)?d|credential|connection.?string|(?<!(?:cache|eos|bos|pad|stop|end)_?)(?:key|token)$/i;
const KEEP_OUT = 'Keep keys out of suite files. Name an environment variable with "api_key_env".';

/** What the schema cannot see: names that must exist, and settings that would misroute a key. */
export function checkConfig(config: Config, yaml: YamlValue, personas: PersonaEntry[]): Finding[] {
  const findings = checkAgent(config, yaml);
  for (const [role, given] of Object.entries(config.models)) {
    for (const [index, model] of [given].flat().entries()) {
      const written = yaml.at('models', role, index);
      if (typeof model === 'object') findings.push(...checkModel(model, written));
    }
  }
  for (const [name, { model }] of Object.entries(config.agents ?? {})) {
    if (typeof model === 'object')
      findings.push(...checkModel(model, yaml.at('agents', name, 'model')));
  }
  if (config.voice) findings.push(...checkServer(config.voice, yaml.at('voice')));

  const warn = (finding: Finding) => findings.push({ ...finding, severity: 'warning' });
  const ids = personas.map(({ id }) => id);
  for (const [index, id] of config.sweep?.personas?.entries() ?? []) {
    const { location } = yaml.at('sweep', 'personas', index);
    if (!findPersona(personas, id)) warn(unknownName(location, 'persona', id, ids));
  }
  const rules = [...RULES.map(({ id }) => id), 'false-claim'];
  for (const id of Object.keys(config.lint ?? {}))
    if (!rules.includes(id)) warn(unknownName(yaml.at('lint', id).keyLocation, 'rule', id, rules));
  return findings;
}

function checkAgent({ prompt, agent, agents }: Config, yaml: YamlValue): Finding[] {
  if (agents) {
    const clash = (key: string, why: string) =>
      error(
        yaml.at(key).keyLocation,
        'invalid-value',
        `"${key}" does not go with "agents". ${why}`,
      );
    return [
      ...(prompt ? [clash('prompt', 'Each agent names its own prompt.')] : []),
      ...(agent
        ? [clash('agent', 'Your own agent makes its own hand-offs, so keep one of the two.')]
        : []),
    ];
  }
  if (prompt === undefined && (!agent || agent.uses_prompt)) {
    const message = '"prompt" is missing. It names the file of the system prompt under test.';
    return [error(yaml.location, 'missing-key', message)];
  }
  // Unlike a base URL, this one is whole.
  const base_url = agent?.url?.replace(/\/(?:chat\/completions|responses)\/?$/, '');
  return agent ? checkServer({ ...agent, base_url }, yaml.at('agent'), 'url') : [];
}

function checkModel(model: ModelSettings, yaml: YamlValue): Finding[] {
  const known = Object.keys(modelSettings.shape);
  const findings = checkServer(model, yaml);
  // Other keys go into the request as they are, so a misspelt base_url would send it to OpenAI.
  for (const [key, { keyLocation }] of yaml.entries()) {
    if (known.includes(key)) continue;
    const secret = keyIn({ [key]: model[key] as Json });
    const mayMisroute = /url|base|endpoint|host/i.test(key) || RESERVED.includes(key);
    if (secret) findings.push(error(yaml.at(...secret).keyLocation, 'invalid-value', KEEP_OUT));
    else if (mayMisroute || nearest(key, known))
      findings.push(unknownName(keyLocation, 'key', key, known));
  }
  for (const key of model.api === 'vscode' ? OF_A_SERVER : []) {
    const message = `VS Code reaches its own models, so "${key}" does not go with "api: vscode".`;
    if (model[key]) findings.push(error(yaml.at(key).location, 'invalid-value', message));
  }
  return findings;
}

/** Where a key stands in a request's parameter, which is stored with each run. */
function keyIn(parameter: Json): Path | undefined {
  return leaves(parameter).find(([path, value]) => {
    const name = path.findLast((step) => typeof step === 'string') ?? '';
    const isNamedSo = KEY_NAME.test(name) || path.some((step) => /headers$/i.test(`${step}`));
    // A short number is a setting, such as `max_token`.
    const mayBeKey = typeof value === 'string' || `${value}`.length > 6;
    return mayBeKey && (isNamedSo || secretsIn(`${value}`).length > 0);
  })?.[0];
}

function checkServer(
  { base_url, api_key_env }: Pick<ModelSettings, 'base_url' | 'api_key_env'>,
  yaml: YamlValue,
  urlKey = 'base_url',
): Finding[] {
  const problems = {
    [urlKey]: base_url && serverProblem(base_url),
    api_key_env: api_key_env && variableProblem(api_key_env),
  };
  return Object.entries(problems).flatMap(([key, problem]) =>
    problem ? error(yaml.at(key).location, 'invalid-value', problem) : [],
  );
}
