// What makes a model's results worth less than they seem, in the words of every front end.
import { listOf } from '../base/text/wording';
import type { Models } from './endpoints';

export const APPROXIMATE_NOTICE =
  "The agent ran on one of VS Code's models. These take the prompt as a user's message, and their provider adds a system message of its own.";

export function isApproximate({ agent }: Partial<Models>): boolean {
  return typeof agent === 'object' && agent.api === 'vscode';
}

export const CUT_ADVICE = 'Raise its context size (in Ollama, OLLAMA_CONTEXT_LENGTH).';

export function cutNotice(models: readonly string[]): string {
  return `The server of ${listOf([...new Set(models)], 'and')} counted far fewer tokens than it was sent, so it probably cut the prompt. ${CUT_ADVICE}`;
}
