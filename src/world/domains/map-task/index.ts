// The Map Task, after ALMANAC (Chen et al., arXiv 2606.06388). Either side may be the follower, so
// both are given the pen here, and the runner takes it from the guide.

import { defineDomain } from '../../module-api';
import { newGame, routeDrawn } from './functions';
import { penTools } from './pen';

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
