import { lineThrough } from './grid';
import type { Terrain } from './state';

// biome-ignore format: a route reads best as one row of corners.
export const MAPS: Readonly<Record<string, Terrain>> = {
  /** Both sides have the same landmarks. */
  meadow: {
    route: lineThrough([[6, 6], [6, 30], [22, 30], [22, 10], [38, 10], [52, 24], [52, 34]]),
    landmarks: [
      { name: 'farm gate', at: [3, 6] },
      { name: 'windmill', at: [4, 32] },
      { name: 'duck pond', at: [25, 30] },
      { name: 'old oak', at: [19, 9] },
      { name: 'haystack', at: [38, 6] },
      { name: 'beehives', at: [55, 22] },
      { name: 'chapel', at: [49, 34] },
      { name: 'sheep pen', at: [37, 27] },
    ],
  },
  /** The follower has no boat shed. */
  harbour: {
    route: lineThrough([[5, 33], [5, 16], [14, 7], [26, 7], [26, 22], [17, 31], [17, 36], [42, 36], [42, 14], [54, 14]]),
    landmarks: [
      { name: 'lighthouse', at: [2, 33] },
      { name: 'fish market', at: [2, 15] },
      { name: 'crane', at: [12, 4] },
      { name: 'boat shed', at: [29, 6], only: 'guide' },
      { name: 'clock tower', at: [29, 22] },
      { name: 'tavern', at: [15, 28] },
      { name: 'flagpole', at: [13, 36] },
      { name: 'shipwreck', at: [45, 35] },
      { name: 'salt store', at: [39, 12] },
      { name: 'ferry', at: [55, 17] },
    ],
  },
  /** The stone bridge stands in another place on the follower's map. */
  highlands: {
    route: lineThrough([[55, 6], [55, 24], [45, 34], [34, 34], [34, 18], [43, 9], [20, 9], [20, 28], [6, 28]]),
    landmarks: [
      { name: 'campsite', at: [52, 5] },
      { name: 'pine forest', at: [57, 26] },
      { name: 'waterfall', at: [48, 36] },
      { name: 'stone bridge', at: [31, 34], only: 'guide' },
      { name: 'stone bridge', at: [39, 24], only: 'follower' },
      { name: 'quarry', at: [31, 18] },
      { name: 'cave', at: [46, 9] },
      { name: 'ruined fort', at: [17, 8] },
      { name: 'lake', at: [22, 31] },
      { name: 'summit', at: [3, 28] },
    ],
  },
};
