// Calls `vernier mcp` with the protocol's own client, and prints a line of JSON for the list of tools and for each call on stdin.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const load = createRequire(`${process.env.VERNIER_TEST_MODULES}/`);
const { Client } = load('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = load('@modelcontextprotocol/sdk/client/stdio.js');

const client = new Client({ name: 'test', version: '1' });
await client.connect(new StdioClientTransport({ command: process.argv[2], args: ['mcp'], env: process.env }));
console.log(JSON.stringify({ text: JSON.stringify((await client.listTools()).tools) }));

for (const { cancels, ...call } of JSON.parse(readFileSync(0, 'utf8'))) {
  const [progress, cancelling] = [[], new AbortController()];
  const onprogress = told => progress.push(told.progress) === 2 && cancels && cancelling.abort();
  const answer = await client.callTool(call, undefined, { onprogress, signal: cancelling.signal })
    .catch(failure => ({ content: [{ text: `${failure}` }], isError: true }));
  const images = answer.content.filter(part => part.type === 'image').map(part => part.data);
  console.log(JSON.stringify({ text: answer.content[0].text, isError: !!answer.isError, images, progress }));
}
await client.close();
