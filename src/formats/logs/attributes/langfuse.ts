// What Langfuse's SDKs put on the spans that they send.
import { KINDS } from '../envelopes/langfuse';
import type { Content, Span } from '../envelopes/span';
import { nameIn } from '../fields';

export function langfuse({ attributes = {} }: Span): Content {
  return {
    kind: KINDS.get(nameIn(attributes, 'langfuse.observation.type')?.toUpperCase()),
    input: attributes['langfuse.observation.input'],
    output: attributes['langfuse.observation.output'],
    model: nameIn(attributes, 'langfuse.observation.model.name'),
  };
}
