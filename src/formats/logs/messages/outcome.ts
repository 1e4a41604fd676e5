// Whether a tool's result is a failure, as far as its form tells. Prose is for a reader.
import {
  asText,
  child,
  isList,
  isObject,
  type Json,
  type JsonObject,
} from '../../../base/data/json';
import { readStrictJson } from '../../../base/text/json-text';
import type { LoggedCall } from '../../../runner/recorded-calls';
import { decoded, firstOf, isBrokenData, isEmpty, isRedacted, nameIn } from '../fields';

export type Outcome = NonNullable<LoggedCall['result']>;
type Sign = 'failed' | 'succeeded' | 'doubtful' | undefined;

/** The openings that programs give their errors. */
const ERROR =
  /^\s*(?:(?:[\w.]*error|[\w.]+exception)\s*(?::|\(['"]|\(?[45]\d\d\b)|(?:\w*error|exception|failed)\W*$|error \w+ing\b|an error occurred|failed to\b|traceback \(|<tool_use_error>)/i;
/** A status line. A bare number may be an amount, so it needs the protocol's name or its own phrase. */
const HTTP_ERROR =
  /^\s*(?:HTTP\S* [45]\d\d\b|[45]\d\d:? (?:Bad |Unauthori|Forbidden|Not |Conflict|Unprocessable|Too Many|Internal|Service|Gateway))/;
const MAY_BE_ERROR = /^\s*(?:error|exception|failed|failure)\s*[:(\d]/i;

const ERROR_KEY =
  /^(?:is|has)?(?:err|error|exception|failure|failed)s?(?:message|msg|text|str|string|description|detail|info|code|reason|type)?s?$/;
const SUCCESS_KEY = /^(?:ok|(?:is)?success(?:ful)?|succeeded)$/;
const STATUS_KEY = /^(?:http)?status(?:code)?$|^(?:http|response)code$/;
const FAILED_STATUS = /^(?:error|fail(?:ed|ure)?|rejected|denied|[4-9]\d\d(?: .*)?)$/i;
/** What these hold is the result proper, where any other field is about a record. */
const INNER_KEY = /^(?:result|output|response|body|structuredcontent)$/;

const WRAPPER_TYPE = /^(?:(?:error-)?(?:text|json)|content)$/;
const MEDIA_TYPE =
  /^(?:(?:input_)?(?:image|audio|file)|image_url|media|document|resource(?:_link)?)$/;

/** `failed` is what the result's message or span says of it. */
export function outcomeOf(given: Json | undefined, failed = false): Outcome {
  if (isRedacted(given)) return failed ? { ok: false, output: '' } : inDoubt('');
  const strict =
    typeof given === 'string' && /^[[{]/.test(given) ? readStrictJson(given) : undefined;
  const data = strict ?? decoded(given) ?? '';
  const inner = unwrapped(data);
  if (inner) return outcomeOf(inner.value, failed || inner.failed);
  const output = asText(strict && !/NaN|Infinity/.test(`${given}`) ? `${given}` : data);
  const own = signOf(data);
  const sign = failed ? 'failed' : own;
  if (sign === 'doubtful' || (failed && own === 'succeeded')) return inDoubt(output);
  if (!failed && own === 'failed' && isOnlyByStatus(data))
    return { ok: false, output, byStatus: true };
  if (sign || isBlank(data)) return { ok: sign !== 'failed', output };
  return { ok: true, output, unmarked: true };
}

function isOnlyByStatus(data: Json): boolean {
  if (!isObject(data) || /error|\d/i.test(`${data.status}`)) return false;
  return signOf({ ...data, status: null }) !== 'failed';
}

function inDoubt(output: string): Outcome {
  return { ok: true, output, unmarked: true, doubtful: true };
}

function isBlank(data: Json): boolean {
  return typeof data === 'object' ? Object.values(data ?? {}).every(isBlank) : data === '';
}

/** What a protocol or a framework has wrapped, and the wrapper's own mark. */
function unwrapped(data: Json): { value: Json | undefined; failed?: boolean } | undefined {
  if (isList(data)) {
    if (data.length === 0 || !data.every(isBlock)) return undefined;
    const kept = data
      .map((block) => firstOf(block, 'text', 'json', 'content'))
      .filter((value) => value !== undefined);
    const failed = kept.length > 1 && kept.some((value) => !outcomeOf(value).ok);
    return { value: kept.length === 1 ? kept[0] : kept.map(asText).join('\n'), failed };
  }
  if (!isObject(data)) return undefined;
  const type = nameIn(data, 'type') ?? '';
  if (type === 'execution-denied') return { value: data.reason ?? type, failed: true };
  if (WRAPPER_TYPE.test(type) && 'value' in data)
    return { value: data.value, failed: type.startsWith('error') };
  if (type === 'text' && isBlock(data)) return { value: firstOf(data, 'text', 'content') };
  if (type === 'function_result')
    return { value: data.result ?? data.exception, failed: !!data.exception };
  const fields = data.lc ? data.kwargs : type === 'tool' && data.data;
  if (isObject(fields)) return { value: fields };
  const { content, structuredContent } = data;
  const isMessage = content !== undefined && ('tool_call_id' in data || type === 'tool');
  if (!isMessage && !(isList(content) && content.length > 0 && content.every(isBlock)))
    return undefined;
  const failed = signOf(data) === 'failed';
  return { value: isEmpty(content) ? structuredContent : content, failed };
}

/** A block of MCP's, Anthropic's, Bedrock's or OpenAI's content, and not a record that has a `text`. */
function isBlock(block: Json): boolean {
  if (!isObject(block)) return false;
  if (typeof block.type !== 'string')
    return /^(?:text|json|image|document)$/.test(`${Object.keys(block)}`);
  const isText = /^(?:(?:in|out)put_)?text$/.test(block.type);
  return isText
    ? typeof firstOf(block, 'text', 'content') === 'string'
    : MEDIA_TYPE.test(block.type) &&
        !isEmpty(firstOf(block, 'source', 'data', 'image_url', 'resource', 'uri'));
}

function signOf(data: Json | undefined): Sign {
  if (typeof data === 'string') {
    if (ERROR.test(data) || HTTP_ERROR.test(data)) return 'failed';
    return MAY_BE_ERROR.test(data) || isBrokenData(data) ? 'doubtful' : undefined;
  }
  if (isObject(data)) return signOfFields(data);
  // A list of records may hold one that failed. A list of nothing but an error is that error.
  const isErrors =
    isList(data) && data.length === 1 && !isEmpty(firstOf(data[0], 'error', 'errors'));
  return isErrors ? 'doubtful' : undefined;
}

function signOfFields(data: JsonObject): Sign {
  const signs = new Set<Sign>();
  let saysSuccess = false;
  for (const name in data) {
    const value = data[name] ?? null;
    const key = name.toLowerCase().replace(/[\s_.-]/g, '');
    const word = typeof value === 'object' ? '' : String(value).trim();
    if (SUCCESS_KEY.test(key)) {
      if (/^true$/i.test(word)) signs.add('succeeded');
      else if (/^false$/i.test(word)) signs.add('failed');
      else if (word === '0') signs.add('doubtful');
    } else if (ERROR_KEY.test(key)) {
      const isNone =
        isEmpty(value) ||
        /^(?:none|null|false|ok|success|0+)$/i.test(word) ||
        child(value, 'code') === 0;
      // A record may have an `exception` to a rule, or the `failure_reason` of a payment.
      if (!isNone) signs.add(key.includes('err') || value === true ? 'failed' : 'doubtful');
    } else if (STATUS_KEY.test(key)) {
      if (FAILED_STATUS.test(word || (nameIn(value, 'code') ?? ''))) signs.add('failed');
      saysSuccess ||= /^(?:ok|success)$/i.test(word);
    } else if (key === 'code' && /^[45]\d\d$/.test(word))
      signs.add(firstOf(data, 'message', 'msg', 'detail') ? 'failed' : 'doubtful');
    else if (key === 'outcome' && FAILED_STATUS.test(word)) signs.add('doubtful');
    else if (INNER_KEY.test(key))
      signs.add(FAILED_STATUS.test(word) && !/^\d/.test(word) ? 'failed' : signOf(decoded(value)));
  }
  if (signs.has('failed')) return signs.has('succeeded') || saysSuccess ? 'doubtful' : 'failed';
  return signs.has('doubtful') ? 'doubtful' : signs.has('succeeded') ? 'succeeded' : undefined;
}
