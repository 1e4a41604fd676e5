export const OPENAI_URL = 'https://api.openai.com/v1';
export const ANTHROPIC_URL = 'https://api.anthropic.com';

/** Why a text cannot serve as a base URL, if it cannot. */
export function serverProblem(text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    return 'A base URL starts with http:// or https://, like http://localhost:11434/v1.';
  }
  if (url.searchParams.has('api-version'))
    return 'Leave the query off the base URL, and give its version as the model\'s "api_version".';
  if (url.username || url.password || url.search) {
    return 'A base URL is stored with each run, so it cannot hold a password or a query.';
  }
  const [route] = /\/(?:chat\/completions|responses)(?=\/?$)/.exec(url.pathname) ?? [];
  return route && `Leave ${route} off the end of the base URL.`;
}

/** Keys belong to a scheme, host and port, whatever the path. */
export function originOfServer(baseUrl: string): string {
  return new URL(baseUrl).origin;
}

export function isSameServer(url: string | undefined, baseUrl: string): boolean {
  return url !== undefined && URL.canParse(url) && originOfServer(url) === originOfServer(baseUrl);
}

/** A pasted key would be a valid name, but for its long run of letters and digits. */
export function variableProblem(name: string): string | undefined {
  return /^(?!.*[A-Za-z\d]{24})[A-Za-z_]\w*$/.test(name)
    ? undefined
    : 'Give the name of an environment variable here, such as MY_API_KEY, not the key.';
}

/** For someone who may have put a missing variable in a file. */
export const NO_ENV_FILES =
  'Rehearse does not read .env files: load yours first, as with "set -a; . ./.env", or start it with "node --env-file=.env"';

export function isOpenAi(baseUrl: string): boolean {
  return /(?:^|\.)api\.openai\.com$/.test(new URL(baseUrl).hostname);
}
