import { connect, type ListedTool } from './connect';
import { type Server, ServerProblem } from './server';

export type Listing = { tools: ListedTool[]; junk: string | undefined } | { problem: string };

/** Asks a server for its tools, calls none of them, and lets it go. */
export async function listingOf(server: Server, startSeconds: number): Promise<Listing> {
  try {
    const { listTools, junk, close } = await connect(server, startSeconds);
    return { tools: await listTools().finally(close), junk: junk() };
  } catch (thrown) {
    if (thrown instanceof ServerProblem) return { problem: thrown.message };
    throw thrown;
  }
}
