import type { AgentModel } from '../../suite/edit-config';
import type { Placeholder } from './placeholders';
import { dayFrom } from './sample-by-name';
import { fileOf, remarked, yamlLines } from './files/yaml-text';

export interface ConfigParts {
  prompt: string;
  domain: string | undefined;
  placeholders: readonly Placeholder[];
  today: Date;
  model: AgentModel | undefined;
}

export function configFile({ prompt, domain, placeholders, today, model }: ConfigParts) {
  return fileOf([
    ...yamlLines({ version: 1, prompt, ...(domain && { domain }) }),
    remarked(
      { now: `${dayFrom(today, 0)} 09:00` },
      'Fixed, so that sample dates stay in the future.',
      0,
    ),
    '',
    ...variables(placeholders),
    ...models(model),
  ]);
}

function variables(placeholders: readonly Placeholder[]): string[] {
  if (placeholders.length === 0) return [];
  const entry = ({ name, line, sample, doubtful }: Placeholder) =>
    doubtful
      ? `  # ${remarked({ [name]: sample }, `REVIEW: line ${line} has it in quotes or code, so it is left as it is.`, 0)}`
      : remarked({ [name]: sample }, `REVIEW: a sample value, for line ${line}.`, 2);
  return [
    "# The prompt's placeholders. Give each a value like those that it gets in production.",
    placeholders.every(({ doubtful }) => doubtful) ? '# variables:' : 'variables:',
    ...placeholders.map(entry),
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
  const { name, base_url, api_key_env } = model;
  const settings = { name, ...(base_url && { base_url }), ...(api_key_env && { api_key_env }) };
  return [
    'models:',
    '  agent:',
    ...yamlLines(settings, 4),
    ...(base_url && !api_key_env
      ? ['    # api_key_env: MY_API_KEY  # This server gets a key only if you name one.']
      : []),
  ];
}
