import * as vscode from 'vscode';

/** The environment for a worker, since VS Code applies its proxy settings only in the host's own thread. */
export function proxyEnvironment(): NodeJS.ProcessEnv {
  const settings = vscode.workspace.getConfiguration('http');
  if (settings.get('proxySupport') === 'off') return process.env;
  const proxy = settings.get<string>('proxy')?.trim();
  const exceptions = settings.get<string[]>('noProxy')?.join(',');
  // The names in lower case come before the others.
  return {
    ...process.env,
    ...(proxy && { http_proxy: proxy, https_proxy: proxy }),
    ...(exceptions && { no_proxy: exceptions }),
  };
}
