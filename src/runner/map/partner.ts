import { isOnlyFarewell } from '../../base/words/dialogue';
import type { Role } from '../../world/domains/map-task/state';
import type { Character } from '../customer/modelled';
import { knownBy, STOP, section, traits } from '../customer/prompt';
import { lastHeard, ownMessages } from '../participant';
import type { PlannedEpisode } from '../plan';

const JOBS: Record<Role, string[]> = {
  guide: [
    'Your map has landmarks and a route. The follower has landmarks only, and must draw your route from what you say.',
    'Describe one stretch at a time, by landmarks, directions and distances. You cannot draw.',
    `Once the follower has drawn the last stretch, say that the route is finished and end with ${STOP}.`,
  ],
  follower: [
    'Your map has landmarks but no route. The guide has the route, and you must draw it from what they say.',
    'Draw each stretch with your tools as you are told it, then say what you did. Only a tool changes your canvas. Ask when you are unsure, and do not guess at what comes next.',
    `Once the guide says that the route is finished and you have drawn it all, reply with ${STOP} alone.`,
  ],
};

/** The simulated side of the Map Task. It may well sound like a helper, so that is in character. */
export function partner({ scenario, persona, modality }: PlannedEpisode, role: Role): Character {
  const { user } = scenario;
  const rules = [
    ...JOBS[role],
    'One landmark may differ between the two maps.',
    'Write only what you say next, in a sentence or two. No narration, no name label.',
    ...(modality === 'voice'
      ? ['This is a telephone call, so write only words that can be spoken.']
      : []),
  ];
  const system = [
    `You are an actor playing one side of the Map Task, a game for two: the ${role.toUpperCase()}. The messages that you receive are your partner's, except for <map> and <canvas>, which are what you see.`,
    section('What you want', user.goal),
    section('What you know', knownBy(user)),
    section('What you do not know', user.does_not_know),
    section('How the game goes', user.instructions),
    section('Who you are', traits(persona)),
    section('Rules', rules),
  ];
  return {
    name: role,
    system: system.filter(Boolean).join('\n\n'),
    awaitsAnswer: (view) => lastHeard(view).includes('?') && !isOnlyFarewell(lastHeard(view)),
    outOfCharacter({ text, leaving }, usesTools, view) {
      if (usesTools) return undefined;
      if (!text && !leaving) return 'It was empty.';
      const unbegun = !text && ownMessages(view).length === 0;
      return unbegun ? 'It ended the game before it had begun.' : undefined;
    },
  };
}
