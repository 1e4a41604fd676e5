import type { PromptFile } from './prompt';
import { secretsIn } from './secrets';

/** A key in the prompt is none of the business of a model that only reads the prompt. */
export function withoutSecrets(files: readonly PromptFile[]): PromptFile[] {
  return files.map(({ file, text }) => ({ file, text: textWithoutSecrets(text) }));
}

export function textWithoutSecrets(text: string): string {
  return secretsIn(text).reduceRight(
    (masked, { start, end }) => `${masked.slice(0, start)}[secret]${masked.slice(end)}`,
    text,
  );
}
