// The least that any tool must do: send recorded requests through the SDK, so many at a time.
const { readFileSync } = require('node:fs');
const OpenAI = require('openai');

const [baseURL, file, concurrency] = process.argv.slice(2);
const client = new OpenAI({ baseURL, apiKey: 'none', maxRetries: 0 });
const { bodies, order } = JSON.parse(readFileSync(file, 'utf8'));
const queue = order.values();

async function worker() {
  for (const at of queue) await client.chat.completions.create(bodies[at]);
}

for (let count = 0; count < Number(concurrency); count++) void worker();
