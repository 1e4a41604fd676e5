import type { Location } from '../../base/text/finding';

/** One string in a file of code or data, as plain data that needs no parser to use. */
export interface Part {
  /** What follows the `#`. */
  name: string;
  /** Its variable or key. */
  declared: Location;
}
