import type { PromptFile } from '../suite/prompt';
import { lintPrompt } from './lint';

/** A key in the prompt is none of the business of a model that only reads the prompt. */
export function withoutSecrets(files: readonly PromptFile[]): PromptFile[] {
  const unsilenced = files.map(({ file, text }) => ({
    file,
    text: text.replaceAll('rehearse-ignore', ' '.repeat(15)),
  }));
  const secrets = lintPrompt(unsilenced, {}).filter(({ rule }) => rule === 'secret');
  return files.map(({ file, text }) => {
    const lines = text.split('\n');
    for (const { line, column, endLine, endColumn } of secrets
      .filter((secret) => secret.file === file)
      .reverse()) {
      const kept = `${lines[line - 1]?.slice(0, column - 1)}[secret]${lines[endLine - 1]?.slice(endColumn - 1)}`;
      lines.splice(line - 1, endLine - line + 1, kept);
    }
    return { file, text: lines.join('\n') };
  });
}
