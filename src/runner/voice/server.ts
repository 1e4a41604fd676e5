import { choose, type Endpoint, OFFLINE, type Overrides } from '../../models/endpoints';
import type { VoiceSettings } from '../../suite/schema/voice';

/** The server that the channel will send a key to, if there is one. An offline run calls none. */
export function voiceServer(settings: VoiceSettings, overrides: Overrides): Endpoint | undefined {
  if (settings.backend !== 'openai' || overrides.model === OFFLINE) return undefined;
  const { base_url, api_key_env, speech_model: name = 'tts-1' } = settings;
  // As with a judge, a model's name and --base-url are about the agent and leave this server alone.
  const { defaultBaseUrl } = overrides;
  const given = { ...(base_url && { base_url }), ...(api_key_env && { api_key_env }) };
  // The name goes in afterwards, since no speech model is the offline stand-in.
  const server = choose({ name: 'speech', ...given }, { defaultBaseUrl });
  return { ...(server as Endpoint), name };
}
