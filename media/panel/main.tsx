import type { FromPanel, ToPanel } from '../../src/formats/panel-messages';
import { mount } from './mount';

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };

const host = acquireVsCodeApi();
const receive = mount((message) => host.postMessage(message));
window.addEventListener('message', ({ data }: MessageEvent<ToPanel>) => receive(data));
host.postMessage({ type: 'ready' });
