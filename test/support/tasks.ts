import { loadSuite } from '../../src/suite/load';
import { SHOP } from './shop';
import { workspace } from './workspace';

export const SAYS = 'expect: { says: [done] }';

/** The task entries of the shop with these files added. */
export const tasksOf = async (files) => (await loadSuite(workspace({ ...SHOP, ...files }))).tasks;
