import { asText, child, type Json } from '../../base/data/json';
import { excerpt } from '../../base/text/wording';
import { labelsFrom, type MentalModel } from '../../events/mental-model';
import { ACTION_TYPES, type Predictor } from '../../events/predictor';
import type { ChatModel } from '../../models/chat-model';
import { jsonIn } from '../../models/json-reply';
import { predictionMessages } from './prompt';

/** Models tend to take `aligned` for a question. */
const YES_OR_NO = new Map(Object.entries({ true: 'yes', false: 'other', no: 'other' }));

export function modelPredictor(model: ChatModel): Predictor {
  return async (observation, signal) => {
    const { text, usage } = await model.complete(
      { messages: predictionMessages(observation), tools: [] },
      { signal, isUsable: (reply) => hasLabels(jsonIn(reply.text)) },
    );
    const answer = jsonIn(text);
    const labels = readLabels(answer);
    const action = child(answer, 'next');
    const type = ACTION_TYPES.find((one) => one === child(action, 'type'));
    const next = type && { type, content: asText(child(action, 'content') ?? '') };
    return { ...labels, ...(next && { next }), usage };
  };
}

export function hasLabels(answer: Json | undefined): boolean {
  return Object.keys(readLabels(answer)).length > 0;
}

/** A model may answer with an id or with its sentence. What it leaves out stays out. */
export function readLabels(answer: Json | undefined): MentalModel {
  return labelsFrom((key) => {
    const text = asText(child(answer, key) ?? '').trim();
    if (key === 'aligned') return YES_OR_NO.get(text.toLowerCase()) ?? text.toLowerCase();
    return key === 'rationale' ? excerpt(text, 400) : text;
  });
}
