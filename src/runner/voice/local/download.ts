import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { outgoingFetch } from '../../../base/fetch';
import { SetupError } from '../../../base/text/setup-error';
import { messageOf } from '../../../base/text/wording';
import type { ChannelOptions } from '../channel';

/** Fetches a file of the model hub. It appears at `target` whole or not at all. */
export async function download(
  pathOnHub: string,
  target: string,
  { signal, notify }: Pick<ChannelOptions, 'signal' | 'notify'>,
): Promise<void> {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const url = `${hub}/${pathOnHub}`;
  const partial = `${target}.${randomUUID()}.part`;
  try {
    const response = await outgoingFetch(url, { signal });
    const isPage = response.headers.get('content-type')?.includes('html');
    if (!response.ok || !response.body || isPage) {
      await response.body?.cancel();
      throw new Error(`the server answered ${response.ok ? 'with a web page' : response.status}`);
    }
    const megabytes = Math.round(Number(response.headers.get('content-length')) / 1e6);
    notify?.(`Downloading ${basename(target)}${megabytes ? ` (${megabytes} MB)` : ''}, once.`);
    await mkdir(dirname(target), { recursive: true });
    await pipeline(
      response.body as unknown as AsyncIterable<Uint8Array>,
      createWriteStream(partial),
    );
    await rename(partial, target);
  } catch (thrown) {
    await rm(partial, { force: true }).catch(() => {});
    signal.throwIfAborted();
    const cause = messageOf((thrown as Error).cause ?? thrown);
    throw new SetupError(
      `Could not download ${basename(target)} (${cause}). Check its name, or fetch it with ` +
        `\`curl -fL --create-dirs -o "${target}" ${url}\`.`,
    );
  }
}
