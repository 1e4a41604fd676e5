import { type Cell, COLUMNS, distanceTo, isOnGrid, lineThrough, ROWS, shifted } from './grid';
import type { Landmark, Terrain } from './state';

/** Gives a whole number from `least` to `most`. */
type Dice = (least: number, most: number) => number;

const NAMES = `windmill, duck pond, old oak, chapel, lighthouse, fish market, clock tower, tavern,
  shipwreck, campsite, pine forest, waterfall, stone bridge, quarry, cave, ruined fort, lake,
  orchard, barn, vineyard, museum, castle, fountain, stables`.split(/,\s+/);
const MARGIN = 4;

/** The same seed gives the same map. One landmark on the way may differ between the two sides. */
export function generate(seed: number): Terrain {
  const dice = diceFrom(seed);
  const corners = cornersFrom(dice);
  const route = lineThrough(corners);
  const names = [...NAMES];
  const name = () => names.splice(dice(0, names.length - 1), 1).join();
  const landmarks: Landmark[] = [];
  const placeNear = (cell: Cell, radius: number) => {
    const taken = landmarks.map(({ at }) => at);
    const free = ring(cell, radius).filter(
      (at) => distanceTo(route, at) >= 2 && distanceTo(taken, at) >= 3,
    );
    return free[dice(0, free.length - 1)];
  };
  for (const corner of corners) {
    const at = placeNear(corner, 3);
    if (at) landmarks.push({ name: name(), at });
  }

  // The start is always shared, or the two could not begin.
  const index = dice(1, landmarks.length - 2);
  const odd = landmarks[index] as Landmark;
  const guides: Landmark = { ...odd, only: 'guide' };
  const elsewhere = placeNear(odd.at, 7);
  const ways: Landmark[][] = [
    [odd],
    [guides],
    [guides, { name: name(), at: odd.at, only: 'follower' }],
    elsewhere ? [guides, { ...odd, at: elsewhere, only: 'follower' }] : [guides],
  ];
  return { route, landmarks: landmarks.toSpliced(index, 1, ...(ways[dice(0, 3)] ?? [])) };
}

/** It winds from side to side and never climbs, so it cannot cross itself. */
function cornersFrom(dice: Dice): Cell[] {
  const columnOn = (left: boolean) => {
    const fromEdge = dice(MARGIN, 13);
    return left ? fromEdge : COLUMNS - 1 - fromEdge;
  };
  let left = dice(0, 1) === 0;
  let [row, column] = [dice(MARGIN, 8), columnOn(left)];
  const corners: Cell[] = [[row, column]];
  for (let drop = dice(9, 14); row + drop < ROWS - MARGIN; drop = dice(9, 14)) {
    left = !left;
    const far = columnOn(left);
    const slants = Math.abs(far - column) >= drop + 8 && dice(0, 1) === 0;
    // A slanting leg ends where an upright one would have.
    corners.push([row, slants ? far + (left ? drop : -drop) : far], [row + drop, far]);
    [row, column] = [row + drop, far];
  }
  return corners;
}

function ring(centre: Cell, radius: number): Cell[] {
  const steps = [-radius, 0, radius];
  return steps
    .flatMap((down) => steps.map((right) => shifted(centre, [down, right])))
    .filter(isOnGrid);
}

/** A counter through an integer hash, so that neighbouring seeds give unlike maps. */
function diceFrom(seed: number): Dice {
  let counter = Math.imul(seed, 0x2c1b3c6d);
  return (least, most) => {
    counter = (counter + 0x9e3779b9) | 0;
    let mixed = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return least + (((mixed ^ (mixed >>> 16)) >>> 0) % Math.max(1, most - least + 1));
  };
}
