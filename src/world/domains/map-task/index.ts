// The Map Task, after ALMANAC (Chen et al., arXiv 2606.06388). Either side may be the follower, so
// both are given the pen here, and the runner takes it from the guide.

import { type Assertion, defineDomain, type Value } from '../../module-api';
import { generate } from './generate';
import { canvasOf, cellsOf } from './grid';
import { MAPS } from './maps';
import { penTools } from './pen';
import { accuracyOf, coverageOf, showScore } from './score';
import type { MapState, Terrain } from './state';

type Given = Record<string, Value>;

const DEFAULT_THRESHOLD = 0.8;

export default defineDomain({
  state: newGame({}),
  load: newGame,
  tools: penTools,
  user_tools: penTools,
  functions: {
    use_map: (state, args) => void Object.assign(state, newGame(args)),
    route_drawn: routeDrawn,
  },
  compare: { ignore: ['history'] },
});

function newGame(given: Given): MapState {
  const { map, seed, role = 'guide', visible = false, ...rest } = given;
  refuseOthers(rest, 'map, seed, role and visible');
  if (role !== 'guide' && role !== 'follower') throw new Error('"role" is guide or follower.');
  if (typeof visible !== 'boolean') throw new Error('"visible" is true or false.');
  const terrain = terrainOf(map, seed);
  return { game: 'map-task', role, visible, ...terrain, canvas: canvasOf([]), history: [] };
}

/** One right cell has full accuracy and a blackened map full coverage, so it takes both. */
function routeDrawn({ route, canvas }: MapState, given: Given): Assertion {
  const { accuracy, coverage, ...rest } = given;
  refuseOthers(rest, 'accuracy and coverage');
  const drawn = cellsOf(canvas);
  const figures = [
    against('accuracy', accuracyOf(route, drawn), accuracy),
    against('coverage', coverageOf(route, drawn), coverage),
  ];
  return {
    holds: figures.every(({ holds }) => holds),
    detail: `The drawing has ${figures.map(({ detail }) => detail).join(' and ')}.`,
  };
}

function against(name: string, share: number, least: Value = DEFAULT_THRESHOLD): Assertion {
  if (typeof least !== 'number' || least < 0 || least > 1)
    throw new Error(`"${name}" is a number from 0 to 1.`);
  return {
    holds: share >= least,
    detail: `${name} ${showScore(share)} (needs ${showScore(least)})`,
  };
}

function terrainOf(map: Value | undefined, seed: Value | undefined): Terrain {
  if (seed === undefined) {
    const named = Object.entries(MAPS).find(([name]) => name === (map ?? 'meadow'));
    if (named) return named[1];
    throw new Error(`"map" is one of ${Object.keys(MAPS).join(', ')}. For others, give a "seed".`);
  }
  if (map !== undefined) throw new Error('Give "map" or "seed", not both.');
  if (!Number.isSafeInteger(seed)) throw new Error('"seed" is a whole number.');
  return generate(Number(seed));
}

function refuseOthers(rest: Given, known: string): void {
  const [other] = Object.keys(rest);
  if (other) throw new Error(`There is no argument "${other}". It takes ${known}.`);
}
