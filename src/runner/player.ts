export { play, playDry } from './episode';
export { aboutOf, preambleOf } from './header';
