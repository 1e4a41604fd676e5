import { join, resolve } from 'node:path';
import { SetupError } from '../base/text/setup-error';
import type { Access } from '../models/access';
import type { ChatModel } from '../models/chat-model';
import { connect } from '../models/connect';
import type { Endpoint } from '../models/endpoints';
import { createSuite } from '../store/new-suite';
import { accessOf, cancellably, endpointOf } from './access';
import { EXIT } from './exit-codes';
import { nextCommand, showScaffolded } from './init-results';
import { printJson, printProgress, printResult, showFile } from './output';

interface InitFlags {
  template?: string;
  from?: string;
  tools?: string;
  model?: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  json?: boolean;
}

export async function init(path = '.', flags: InitFlags): Promise<number> {
  if (flags.from !== undefined) return initFrom(path, flags.from, flags);
  if (flags.tools ?? flags.model ?? flags.baseUrl)
    throw new SetupError('--tools, --model and --base-url are for --from PROMPT.');
  const dir = resolve(path);
  const files = createSuite(join(__dirname, '..', 'templates'), flags.template ?? 'blank', dir);
  if (flags.json) printJson({ dir, files });
  else
    printResult([
      ...files.map((file) => `Wrote ${showFile(dir, file)}`),
      '',
      `Next: ${nextCommand(path)}`,
    ]);
  return EXIT.passed;
}

async function initFrom(dir: string, prompt: string, flags: InitFlags): Promise<number> {
  if (flags.template) throw new SetupError('Give --template or --from, not both.');
  const endpoint = endpointOf(flags);

  const { scaffoldSuite } = await import('../workflows/scaffold/scaffold');
  const model = endpoint && {
    name: endpoint.name,
    base_url: flags.baseUrl,
    api_key_env: flags.apiKeyEnv,
  };
  const made = await cancellably((signal) =>
    scaffoldSuite(
      { dir, prompt, tools: flags.tools, model },
      {
        model: endpoint && connectedOnUse(endpoint, accessOf(flags)),
        signal,
        notify: printProgress,
      },
    ),
  );
  if (flags.json) printJson(made);
  else printResult(showScaffolded(made, dir));
  return EXIT.passed;
}

/** A missing key is then a failure of the drafting, which still leaves a suite. */
function connectedOnUse(endpoint: Endpoint, access: Access): ChatModel {
  let model: Promise<ChatModel> | undefined;
  return {
    async complete(request, options) {
      model ??= connect(endpoint, access);
      return (await model).complete(request, options);
    },
  };
}
