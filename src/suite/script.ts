import type { Script } from './schema/task';

/** What a scripted customer says, without the calls in between. */
export function linesOf(script: Script = []): string[] {
  return script.filter((step) => typeof step === 'string');
}
