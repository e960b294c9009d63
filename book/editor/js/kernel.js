// A kernel of `linreg serve`, behind the interface of `worker.js`. Only a served page loads this bundle.

import { KernelConnection } from "@jupyterlab/services/lib/kernel/default.js";
import { shutdownKernel, startNew } from "@jupyterlab/services/lib/kernel/restapi.js";
import { ServerConnection } from "@jupyterlab/services/lib/serverconnection.js";

const MESSAGE_TYPE = "application/vnd.linreg+json";
const SESSION = '__import__("importlib").import_module("book.editor.kernel_session")';

function readToken() {
  return new URLSearchParams(location.search).get("token") ?? JSON.parse(localStorage.getItem("linreg-server")).token;
}

export class KernelWorker {
  /** Start a kernel on the Jupyter Server at `apiUrl`. `onMessage` receives what `worker.js` would post. */
  constructor(apiUrl, onMessage) {
    this.onMessage = onMessage;
    this.startKernel(apiUrl).catch(({ message }) => this.reportFailure(message));
    addEventListener("pagehide", () => this.reportFailure("pagehide"));
  }

  async startKernel(apiUrl) {
    const baseUrl = new URL(apiUrl, location).href;
    const init = { cache: "no-store", keepalive: true }; // So that the shutdown outlives the page.
    this.serverSettings = ServerConnection.makeSettings({ baseUrl, token: readToken(), appendToken: true, init });
    const model = await startNew({ name: "python3" }, this.serverSettings);
    this.kernel = new KernelConnection({ model, serverSettings: this.serverSettings, handleComms: false });
    if (this.isTerminated) return this.shutDownKernel();
    this.kernel.statusChanged.connect((_kernel, status) => {
      if (status === "dead") this.reportFailure("kernel died");
    });
    this.kernel.connectionStatusChanged.connect((_kernel, status) => {
      if (status !== "connected") this.reportFailure("disconnected");
    });
    this.executeCode(`${SESSION}.send_message({})`);
  }

  reportFailure(fatalError) {
    if (this.isTerminated) return;
    this.terminate();
    this.onMessage({ fatalError });
  }

  async executeCode(code) {
    const future = this.kernel.requestExecute({ code, silent: true, allow_stdin: false, stop_on_error: false });
    future.onIOPub = ({ content: { text, data } }) => {
      if (text) this.onMessage({ output: text });
      else if (data) this.onMessage(data[MESSAGE_TYPE] ?? { display: data });
    };
    const { content } = await future.done.catch(({ message }) => ({ content: { ename: message } }));
    if (content.status !== "ok") this.reportFailure([content.ename, content.evalue].filter(Boolean).join(": "));
  }

  postMessage(request) {
    // A JSON string of JSON is also a Python string literal.
    this.executeCode(`${SESSION}.respond(${JSON.stringify(JSON.stringify(request))})`);
  }

  terminate() {
    if (this.isTerminated) return;
    this.isTerminated = true;
    if (this.kernel) this.shutDownKernel();
  }

  shutDownKernel() {
    shutdownKernel(this.kernel.id, this.serverSettings).catch(() => {}); // The server may have stopped.
    this.kernel.dispose();
  }
}
