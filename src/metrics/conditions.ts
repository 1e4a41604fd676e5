import type { Started } from '../events/events';
import type { Digest } from './summary';

/** "simulated voice", which says of every result whether there was real audio. */
export function showModality({ modality, backend }: Pick<Digest, 'modality' | 'backend'>): string {
  return backend ? `${backend} ${modality}` : modality;
}

/** What sets an episode apart from the usual: "persona hard, simulated voice, context injection". */
export function showCondition(
  digest: Pick<Digest, 'persona' | 'modality' | 'backend' | 'injection' | 'trial'>,
  severalTrials = false,
): string {
  const { persona, modality, injection, trial } = digest;
  return [
    `persona ${persona}`,
    ...(modality === 'text' ? [] : [showModality(digest)]),
    ...(injection === 'none' ? [] : [`${injection} injection`]),
    ...(severalTrials ? [`trial ${trial}`] : []),
  ].join(', ');
}

export function showChannel({ backend, detail, twoWay }: NonNullable<Started['voice']>): string {
  const notes = [backend === 'simulated' ? 'no real audio' : detail, twoWay && 'two-way'];
  const about = notes.filter(Boolean).join('; ');
  return about ? `${backend} voice (${about})` : `${backend} voice`;
}

/** That of the voice episodes among them. */
export function backendOf(episodes: readonly Pick<Digest, 'backend'>[]): string | undefined {
  return episodes.find(({ backend }) => backend)?.backend;
}
