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
  rate: z.number().min(0.5).max(2).optional().describe('Speed of speech, where 1 is usual.'),
  noise: z
    .union([z.enum(Object.keys(NOISES) as [keyof typeof NOISES]), z.number().min(0).max(1)])
    .optional()
    .describe(
      'What is heard behind the customer: a place such as `street`, or a level from 0 to 1.',
    ),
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
  base_url: text.optional().describe('For `openai`: the server. Default: OpenAI.'),
  api_key_env: text
    .optional()
    .describe('For `openai`: the environment variable that holds the key for this server.'),
});

export type VoiceSettings = z.output<typeof voiceSchema>;
