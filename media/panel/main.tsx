import type { ToPanel } from '../../src/formats/panel-messages';
import { type Editor, mount } from './mount';

declare function acquireVsCodeApi(): Editor;

const editor = acquireVsCodeApi();
const receive = mount(editor);
window.addEventListener('message', ({ data }: MessageEvent<ToPanel>) => receive(data));
editor.postMessage({ type: 'ready' });
