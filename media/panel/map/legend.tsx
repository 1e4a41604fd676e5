import type { Board } from '../../../src/events/board';
import { crossAt, markerOf, squaresOf } from './picture';

const SQUARE = squaresOf([[0, 0]]);

export function Legend({ board: { route, landmarks = [] } }: { board: Board }) {
  const odd = (['guide', 'follower'] as const).filter((role) =>
    landmarks.some(({ only }) => only === role),
  );
  return (
    <ul class="legend" aria-label="Legend">
      {route && <Key kind="route" shape="M-1 0h2" text="Route, from the dot" />}
      <Key kind="drawn" shape={SQUARE} text="Drawn" />
      {route && <Key kind="stray" shape={SQUARE} text="Off the route" />}
      <Key kind="added" shape={SQUARE} text="Just drawn" />
      <Key kind="erased" shape={crossAt([0, 0])} text="Just erased" />
      {odd.map((role) => (
        <Key
          key={role}
          kind={`landmark ${role}`}
          shape={`M0 0${markerOf(role)}`}
          text={`On the ${role}'s map only`}
        />
      ))}
    </ul>
  );
}

function Key({ kind, shape, text }: { kind: string; shape: string; text: string }) {
  return (
    <li>
      <svg viewBox="-1 -1 2 2" aria-hidden="true">
        <path class={kind} d={shape} />
      </svg>
      {text}
    </li>
  );
}
