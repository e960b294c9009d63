// Serves `call_node` in `javascript.py`: one line of JSON for each request and each response.

import { createInterface } from "node:readline";

for await (const line of createInterface({ input: process.stdin })) {
  const [specifier, functionName, args] = JSON.parse(line);
  try {
    const module = await import(specifier);
    console.log(JSON.stringify({ result: module[functionName](...args) }));
  } catch (error) {
    console.log(JSON.stringify({ error: error.message }));
  }
}
