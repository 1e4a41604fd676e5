import { lazily } from '../base/data/memoize';
import type { Access } from '../models/access';
import type { ChatModel } from '../models/chat-model';
import { connect } from '../models/connect';
import type { Endpoint } from '../models/endpoints';
import { DRAFTING_TIMEOUT } from './scaffold/drafter';
import { type Scaffolded, type ScaffoldRequest, scaffoldSuite } from './scaffold/scaffold';

/** Writes a suite for a prompt. The model that the user has named becomes its agent, and drafts the suite. */
export function initFromPrompt(
  request: Omit<ScaffoldRequest, 'model'>,
  endpoint: Endpoint | undefined,
  access: Access,
): Promise<Scaffolded> {
  const { baseUrl, apiKeyEnv } = access.overrides;
  const model = endpoint && { name: endpoint.name, base_url: baseUrl, api_key_env: apiKeyEnv };
  return scaffoldSuite(
    { ...request, model },
    { ...access, model: endpoint && connectedOnUse(endpoint, access) },
  );
}

/** A missing key is then a failure of the drafting, which still leaves a suite. */
function connectedOnUse(endpoint: Endpoint, access: Access): ChatModel {
  const model = lazily(() => connect(endpoint, access, DRAFTING_TIMEOUT));
  return { complete: async (request, options) => (await model()).complete(request, options) };
}
