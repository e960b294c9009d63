// The search for a faulty line. It runs edited code, which may hang or change global state, so it has its
// own worker: Run and Check never wait for it, and never share an interpreter with it.

import { PythonWorker } from "./python.js";

const TIMEOUT_SECONDS = 30;
const SUPERSEDED_TIMEOUT_SECONDS = 2; // About the time that a new worker takes to start.

let searchWorker;
let searchQueue = Promise.resolve();
let latestRequest;
let onSuperseded;

export const preloadSearchWorker = () => (searchWorker ??= new PythonWorker());

async function executeSearch(request) {
  if (searchWorker?.worker?.isTerminated) searchWorker = undefined;
  const worker = preloadSearchWorker();
  let response = await worker.ready;
  if (!response.fatalError) {
    if (request !== latestRequest) return {};
    const abortAfter = (seconds) => setTimeout(() => worker.resolvePending({ fatalError: "timeout" }), 1000 * seconds);
    const timers = [abortAfter(TIMEOUT_SECONDS)];
    onSuperseded = () => timers.push(abortAfter(SUPERSEDED_TIMEOUT_SECONDS));
    response = await worker.sendRequest(request);
    onSuperseded = undefined;
    timers.forEach(clearTimeout);
  }
  if (!response.fatalError) return response;
  worker.worker?.terminate();
  searchWorker = undefined;
  return {};
}

/** Resolve to the response to the "locate" `request`, or to `{}` if it fails or a later one supersedes it. */
export function enqueueSearch(request) {
  latestRequest = request;
  onSuperseded?.();
  return (searchQueue = searchQueue.then(() => executeSearch(request)));
}
