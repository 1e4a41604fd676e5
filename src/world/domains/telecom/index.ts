import { defineDomain } from '../../module-api';

export default defineDomain({ state: {} });
