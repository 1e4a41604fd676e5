import { readTextFile } from '../base/input-file';
import { SetupError } from '../base/text/setup-error';
import { promptIn, splitName } from '../prompt/in-file';
import type { PromptFile } from '../prompt/prompt';

/** The prompt that the user has typed the path of, such as `agent.py#NAME`. Its `file` is that path. */
export async function readNamedPrompt(typed: string): Promise<PromptFile> {
  const { path, name } = splitName(typed);
  const prompt = await promptIn(path, readTextFile(path), name);
  if (!('problem' in prompt)) return prompt;
  const { problem, at } = prompt;
  throw new SetupError(at ? `${path}:${at.line}:${at.column}: ${problem}` : problem);
}
