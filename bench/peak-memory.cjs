// Loaded into a process, this tells its peak resident memory in kilobytes as it ends.
process.on('exit', () => require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));
