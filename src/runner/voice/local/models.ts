import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { outgoingFetch } from '../../../base/fetch';
import { SetupError } from '../../../base/text/setup-error';
import { messageOf } from '../../../base/text/wording';
import type { Access } from '../../../models/access';
import type { ChannelOptions } from '../channel';

interface ModelKind {
  noun: string;
  example: string;
  extension: string;
  /** The endings of other files that must lie beside the model's. */
  companions: readonly string[];
  /** Where the hub keeps the model of this name, if it is a name of this kind. */
  pathOnHub(name: string): string | undefined;
}

export const WHISPER_MODEL: ModelKind = {
  noun: 'Whisper model',
  example: 'small.en',
  extension: '.bin',
  companions: [],
  pathOnHub: (name) =>
    /^\w[\w.-]*$/.test(name) ? `ggerganov/whisper.cpp/resolve/main/ggml-${name}.bin` : undefined,
};

export const PIPER_VOICE: ModelKind = {
  noun: 'Piper voice',
  example: 'en_GB-cori-high',
  extension: '.onnx',
  companions: ['.json'],
  pathOnHub(name) {
    const folders = /^(([a-z]+)_[A-Z]+)-([\p{L}\w]+)-(\w+)$/u.exec(name);
    if (!folders) return undefined;
    const [, locale, language, speaker, quality] = folders;
    return `rhasspy/piper-voices/resolve/main/${language}/${locale}/${speaker}/${quality}/${name}.onnx`;
  },
};

/** The path of a model that is given as a file, or by name: in `folder`, or else from the hub. */
export async function findModel(
  kind: ModelKind,
  given: string,
  folder: string | undefined,
  options: ChannelOptions,
): Promise<string> {
  if (given.endsWith(kind.extension))
    return existing(kind, resolve(options.suiteDir, folder ?? '', given));
  const onHub = kind.pathOnHub(given);
  if (!onHub) {
    throw new SetupError(
      `"${given}" is no ${kind.noun}. Give a name such as ${kind.example}, or a ${kind.extension} file.`,
    );
  }
  if (folder) return existing(kind, resolve(options.suiteDir, folder, basename(onHub)));
  const downloads =
    process.env.REHEARSE_MODELS || join(envPaths('rehearse', { suffix: '' }).cache, 'models');
  const path = resolve(downloads, basename(onHub));
  for (const ending of ['', ...kind.companions])
    if (!existsSync(path + ending)) await download(onHub + ending, path + ending, options);
  return path;
}

/** Tells one model from another without reading hundreds of megabytes. */
export function identityOf(path: string): unknown {
  const { size, mtimeMs } = statSync(path);
  return [basename(path), size, mtimeMs];
}

function existing({ noun, companions }: ModelKind, path: string): string {
  for (const file of [path, ...companions.map((ending) => path + ending)]) {
    if (statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    throw new SetupError(
      `The ${noun} needs ${file}, which is not there. To have a model downloaded, give its name and no voice.model_folder.`,
    );
  }
  return path;
}

/** Fetches a file of the model hub. It appears at `target` whole or not at all. */
async function download(pathOnHub: string, target: string, { signal, notify }: Access) {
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
    await writeFile(partial, response.body as unknown as AsyncIterable<Uint8Array>);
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
