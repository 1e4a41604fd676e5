import { type Document, isMap, isNode, isScalar, parseDocument } from 'yaml';
import type { Span } from '../base/text/finding';
import { SetupError } from '../base/text/setup-error';

export interface AgentModel {
  name: string;
  base_url?: string;
  api_key_env?: string;
  api?: 'anthropic' | 'vscode';
}

/** How one server is called says nothing about another. With no `base_url`, `api` may be what names the server. */
export function keepsApi(old: { api?: string; base_url?: string }, model: AgentModel): boolean {
  const namesServer = old.api === 'vscode' || (old.api === 'anthropic' && !old.base_url);
  return !model.api && !namesServer && old.base_url === model.base_url;
}

/** The edit to rehearse.yaml that names the agent's model. All else stays as it was typed. */
export function setAgentModel(text: string, model: AgentModel): Span & { text: string } {
  const { contents, errors } = parseDocument(text);
  if (errors.length > 0 || !isMap(contents) || contents.flow) {
    throw new SetupError(
      'Put the errors in rehearse.yaml right first, and write it with one key to a line.',
    );
  }
  const pair = contents.items.find(({ key }) => isScalar(key) && key.value === 'models');
  const start = pair?.key.range[0] ?? contents.range[1];
  const end = isNode(pair?.value) ? pair.value.range[1] : start;
  const old = text.slice(start, end);

  const part: Document = parseDocument(old);
  if (!isMap(part.get('models'))) part.contents = part.createNode({ models: {} });
  const agent = part.getIn(['models', 'agent']);
  if (isMap(agent)) {
    if (!keepsApi(agent.toJSON(), model))
      for (const key of ['api', 'api_version']) agent.delete(key);
    if (model.api) agent.set('api', model.api);
    for (const key of ['name', 'base_url', 'api_key_env'] as const) {
      if (model[key]) agent.set(key, model[key]);
      else agent.delete(key);
    }
  } else {
    const isBareName = !model.base_url && !model.api_key_env && !model.api;
    part.setIn(['models', 'agent'], isBareName ? model.name : part.createNode(model));
  }
  const written = part.toString({ lineWidth: 0 });
  if (pair) return { start, end, text: old.endsWith('\n') ? written : written.trimEnd() };
  return { start, end, text: text[start - 1] === '\n' ? written : `\n${written}` };
}
