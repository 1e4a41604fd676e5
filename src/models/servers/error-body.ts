import { asText, child, isList, type Json, valueAt } from '../../base/data/json';
import { secrets } from '../../base/text/secrets';
import { isTooDeep } from '../reply-body';

/**
 * An error in OpenAI's own shape. Gemini puts its error in a list, vLLM puts it at the top, FastAPI
 * calls it `detail`, and OpenRouter keeps the words of the provider behind it under `metadata`.
 */
export function errorIn(body: Json) {
  if (isTooDeep(body)) return { message: 'with JSON that is nested too deep to read' };
  const whole = secrets.hide((isList(body) ? body[0] : undefined) ?? body);
  const error = child(whole, 'error') ?? whole;
  const said = child(error, 'message') ?? child(error, 'detail') ?? error;
  const passedOn = valueAt(error, ['metadata', 'raw']);
  return {
    message: passedOn ? `${asText(said)}: ${asText(passedOn)}` : asText(said),
    code: child(error, 'code'),
    type: child(error, 'type'),
    details: child(error, 'details'),
    // What the model wrote, where Groq refuses the model's own call.
    failed_generation: child(error, 'failed_generation'),
  };
}

/** The error that a server has put in a body or an event, although it answered 200. */
export function errorDespite200(body: Json) {
  // A whole message says by its own `finish_reason` whether it is sound.
  if (valueAt(body, ['choices', 0, 'message'])) return undefined;
  const whole = isList(body) ? body[0] : (child(body, 'response') ?? body);
  const isError = child(whole, 'error') || child(whole, 'type') === 'error';
  return whole && isError ? errorIn(whole) : undefined;
}
