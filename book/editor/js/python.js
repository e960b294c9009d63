// The client of `worker.js`, or under `linreg serve` of `kernel.js`. It starts a worker on first use, and
// terminates it on a timeout or on Stop.

import settings from "settings";
import { _ } from "../../extensions/i18n.js";
import { hasKernel } from "./dom.js";

const TIMEOUT_SECONDS = 15;
const LONG_TIMEOUT_SECONDS = 120; // A kernel may have to import PyTorch, and a cell to run a whole chapter.
const SLOW_REQUEST_SECONDS = 1;

export class PythonWorker {
  loadProgress = hasKernel ? undefined : 0;

  constructor() {
    this.ready = new Promise((resolve) => {
      this.resolvePending = resolve;
      if (hasKernel) return void this.startKernel().catch(({ message }) => resolve({ fatalError: message }));
      this.worker = new Worker(`${settings.runtimeUrl}worker.js`, { type: "module" });
      this.worker.onerror = ({ message }) => this.resolvePending({ fatalError: message ?? "worker.js" });
      this.worker.onmessage = ({ data }) => this.handleMessage(data);
    }).catch((error) => ({ fatalError: error.message })); // A `file:` page may be refused a worker.
  }

  async startKernel() {
    const { KernelWorker } = await import(new URL(`${settings.runtimeUrl}kernel.js`, location).href);
    this.worker = new KernelWorker(document.documentElement.dataset.kernelUrl, (data) => this.handleMessage(data));
  }

  handleMessage(data) {
    if ("progress" in data) this.listener?.onLoadProgress((this.loadProgress = data.progress));
    else if ("output" in data) this.listener?.onOutput(data.output);
    else if ("display" in data) this.listener?.onDisplay(data.display);
    else this.resolvePending(data);
  }

  sendRequest(request) {
    this.worker.postMessage(request);
    return new Promise((resolve) => (this.resolvePending = resolve));
  }
}

let activeWorker;
let standbyWorker;
let requestQueue = Promise.resolve();

/** Start the worker early, so that it is ready when the reader has finished typing. */
export const preloadWorker = () => (activeWorker ??= new PythonWorker());

const abortRequest = (abortReason) => activeWorker.resolvePending({ abortReason });
export const cancelRequest = () => abortRequest(_("Stopped. Your code is still here."));

/** Replace the active worker with the standby, and return a response with `error`. */
function discardWorker(error) {
  activeWorker.listener = null;
  activeWorker.worker?.terminate();
  [activeWorker, standbyWorker] = [standbyWorker, undefined];
  return { error };
}

async function executeRequest(request, listener) {
  // A kernel can end between requests, as when the server restarts.
  if (activeWorker?.worker?.isTerminated) discardWorker();
  const worker = Object.assign(preloadWorker(), { listener });
  const loadingTimer = setTimeout(() => listener.onLoadProgress(worker.loadProgress));
  const { fatalError } = await worker.ready;
  clearTimeout(loadingTimer);
  if (fatalError && "served" in document.documentElement.dataset) {
    return discardWorker(_("Python could not be started ({detail}). Run `linreg serve`, and open the address " +
      "that it prints. Your code is still here.", { detail: fatalError }));
  }
  if (fatalError) {
    return discardWorker(_("Python could not be loaded ({detail}). Check your connection and try again. " +
      "A copy of the site on your own computer needs `make serve`.", { detail: fatalError }));
  }
  listener.onRequestStart();
  const slowTimer = setTimeout(() => {
    listener.onSlowRequest();
    if (!hasKernel) standbyWorker ??= new PythonWorker();
  }, 1000 * SLOW_REQUEST_SECONDS);
  const seconds = hasKernel || request.action === "cell" ? LONG_TIMEOUT_SECONDS : TIMEOUT_SECONDS;
  const timeoutMessage = _("Stopped after {seconds} seconds. Look for a loop that never ends: does its " +
    "condition ever change? Your code is still here.", { seconds });
  const timeoutTimer = setTimeout(() => abortRequest(timeoutMessage), 1000 * seconds);
  const { abortReason, fatalError: detail, ...response } = await worker.sendRequest(request);
  [slowTimer, timeoutTimer].forEach(clearTimeout);
  if (abortReason) return discardWorker(abortReason);
  if (!detail) return response;
  return discardWorker(_("Python stopped ({detail}). It will start again on your next Run or Check.", { detail }));
}

/** Resolve to the response of `session.py`, or to `{ error }` if the worker gave none. */
export const enqueueRequest = (request, listener) =>
  (requestQueue = requestQueue.then(() => executeRequest(request, listener)));
