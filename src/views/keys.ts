import * as vscode from 'vscode';
import { ANTHROPIC_URL, isSameServer, OPENAI_URL, originOfServer } from '../base/text/server-url';
import { SetupError } from '../base/text/setup-error';
import type { Endpoint } from '../models/endpoints';

type Server = Pick<Endpoint, 'baseUrl' | 'keyVariable'>;

/** The providers whose own variable goes to them unasked. */
export const PROVIDERS = {
  openai: { baseUrl: OPENAI_URL, variable: 'OPENAI_API_KEY' },
  anthropic: { baseUrl: ANTHROPIC_URL, variable: 'ANTHROPIC_API_KEY' },
};

/** Keeps keys in SecretStorage by server, and asks before one from the environment goes anywhere new. */
export class Keys {
  constructor(
    private readonly secrets: vscode.SecretStorage,
    private readonly approvals: vscode.Memento,
  ) {}

  stored(baseUrl: string): Thenable<string | undefined> {
    return this.secrets.get(secretName(baseUrl));
  }

  /** Storing no key forgets the one that was there. */
  store(baseUrl: string, key: string | undefined): Thenable<void> {
    return key
      ? this.secrets.store(secretName(baseUrl), key)
      : this.secrets.delete(secretName(baseUrl));
  }

  approve(server: Server): Thenable<void> {
    return this.approvals.update(approvalName(server), true);
  }

  /** Throws if the user will not have the key sent. */
  async keyFor(server: Server): Promise<string | undefined> {
    const { baseUrl, keyVariable } = server;
    const stored = await this.stored(baseUrl);
    const key = keyVariable && process.env[keyVariable];
    if (stored || !key) return stored;

    const origin = originOfServer(baseUrl);
    const atHome = Object.values(PROVIDERS).some(
      (home) => home.variable === keyVariable && isSameServer(home.baseUrl, baseUrl),
    );
    if (atHome || this.approvals.get(approvalName(server))) return key;
    const detail = 'The suite asks for this, and the key has not been sent to that server before.';
    const choice = await vscode.window.showWarningMessage(
      `Send ${keyVariable} to ${origin}?`,
      { modal: true, detail },
      'Send the key',
    );
    if (!choice) throw new SetupError(`Nothing ran, and ${keyVariable} was not sent to ${origin}.`);
    await this.approve(server);
    return key;
  }
}

function secretName(baseUrl: string): string {
  return `key ${originOfServer(baseUrl)}`;
}

function approvalName({ baseUrl, keyVariable }: Server): string {
  return `send ${keyVariable} to ${originOfServer(baseUrl)}`;
}
