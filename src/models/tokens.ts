import { child, type Json, valueAt } from '../base/data/json';
import type { Usage } from './chat-model';
import { textOf } from './reasoning';

/** What a reply of either API says of its model and its tokens. */
export function usageIn(body: Json): Omit<Usage, 'ms'> {
  const at = (path: string) => {
    const value = valueAt(body, path.split('.'));
    return typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : undefined;
  };
  const either = (chat: string, responses: string) =>
    at(`usage.${chat}`) ?? at(`usage.${responses}`);
  const ofInput = (key: string) =>
    either(`prompt_tokens_details.${key}`, `input_tokens_details.${key}`);
  const ofOutput = (key: string) =>
    either(`completion_tokens_details.${key}`, `output_tokens_details.${key}`);
  const served = textOf(child(body, 'model'));

  const readWithin = ofInput('cached_tokens') ?? at('usage.prompt_cache_hit_tokens');
  const readApart = at('usage.cache_read_input_tokens');
  const writtenApart = at('usage.cache_creation_input_tokens');
  const cacheRead = readWithin || readApart || at('timings.cache_n') || 0;
  const cacheWrite = ofInput('cache_write_tokens') || writtenApart || 0;
  const counted = either('prompt_tokens', 'input_tokens') ?? 0;
  // OpenAI counts cached tokens within the input, and Anthropic beside it.
  const isApart =
    cacheRead + cacheWrite > counted ||
    (readWithin === undefined &&
      (readApart ?? writtenApart) !== undefined &&
      (at('usage.total_tokens') ?? Infinity) >= counted + cacheRead + cacheWrite);
  // Every request has tokens, so a count of none is no count.
  const input = counted + (isApart ? cacheRead + cacheWrite : 0) || undefined;

  // Some servers leave thinking out of the output, though they bill it as that.
  const written = either('completion_tokens', 'output_tokens');
  const thought = ofOutput('reasoning_tokens') ?? 0;
  const stated = written !== undefined && thought > written ? written + thought : written;
  const rest = input === undefined ? 0 : (at('usage.total_tokens') ?? 0) - input;
  return {
    ...(served && { served }),
    input,
    output: rest > (stated ?? 0) ? rest : stated,
    ...(cacheRead > 0 && { cacheRead }),
    ...(cacheWrite > 0 && { cacheWrite }),
  };
}
