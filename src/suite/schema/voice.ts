import * as z from 'zod';
import { text } from './common';

/** How loud each place is behind a caller, from 0 to 1. */
export const NOISES = {
  none: 0,
  quiet: 0,
  home: 0.15,
  office: 0.25,
  car: 0.4,
  street: 0.5,
  cafe: 0.55,
  train: 0.6,
  crowd: 0.7,
} as const;

/** How a customer sounds. A persona's values come before the suite's. */
export const sound = {
  rate: z
    .number()
    .min(0.5)
    .max(2)
    .optional()
    .describe('Speed of speech, from 0.5 to 2. Default: 1.'),
  noise: z
    .union([z.enum(Object.keys(NOISES) as [keyof typeof NOISES]), z.number().min(0).max(1)])
    .optional()
    .describe('The noise behind the customer, from 0 (default) to 1, or a place.'),
};

export const voiceSchema = z.strictObject({
  backend: z
    .enum(['simulated', 'local', 'openai'])
    .default('simulated')
    .describe('`simulated` needs nothing. `local` and `openai` make and recognise real audio.'),
  two_way: z
    .boolean()
    .default(false)
    .describe('The customer hears the agent through recognition too.'),
  ...sound,
  language: z
    .string()
    .regex(/^[a-z]{2,3}$/, 'Give a language code such as en or de')
    .default('en')
    .describe('For `local` and `openai`: the language that the recogniser listens for.'),
  synthesiser: z
    .enum(['piper', 'espeak-ng'])
    .default('piper')
    .describe('For `local`: `piper` sounds human, and `espeak-ng` makes a very bad line.'),
  customer_voice: text
    .optional()
    .describe(
      "A voice's name, or a Piper `.onnx` file. Default: `en_US-john-medium`, `en-us` or `onyx`.",
    ),
  agent_voice: text.optional().describe('Default: `en_US-ljspeech-medium`, `en-us+f3` or `nova`.'),
  recognition_model: text
    .optional()
    .describe(
      'For `local`: a Whisper model or `.bin` file, by default `base`. For `openai`, by default `gpt-transcribe` at OpenAI and `whisper-1` elsewhere.',
    ),
  model_folder: text
    .optional()
    .describe('For `local`: a folder that holds the models. With it, nothing is downloaded.'),
  speech_model: text
    .optional()
    .describe('For `openai`: the model that speaks. Default: `tts-1`, but none at OpenAI.'),
  base_url: text.optional().describe('For `openai`: the server. Default: OpenAI.'),
  api_key_env: text
    .optional()
    .describe('For `openai`: the environment variable that holds the key for this server.'),
});

export type VoiceSettings = z.output<typeof voiceSchema>;
