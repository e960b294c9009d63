// The Web Worker: loads Pyodide, and passes each request to `session.py`.

const CACHE_NAME = "linreg-python";
const MAX_SEARCH_MEMORY_BYTES = 256 * 2 ** 20;
const SIGALRM = 14;
const resolveUrl = (path) => new URL(path, import.meta.url).href;
const fetchFromNetwork = fetch.bind(self);

/** Fetch `url`, which is versioned, from `cache` or else the network. `onChunk` gets each chunk's size. */
async function fetchCached(url, cache, onChunk) {
  const response = (await cache?.match(url)) ?? (await fetchFromNetwork(url));
  if (!response.ok) throw new Error(`${response.status} ${url}`);
  const byteCounter = new TransformStream({
    transform(chunk, controller) {
      onChunk(chunk.length);
      controller.enqueue(chunk);
    },
  });
  const type = url.endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
  const body = await new Response(response.body.pipeThrough(byteCounter)).blob();
  const createResponse = () => new Response(body, { headers: { "Content-Type": type } });
  if (response.url) cache?.put(url, createResponse()).catch(() => {}); // A full cache only costs a download.
  return createResponse();
}

/** Start downloading each path in `sizes`, report the total progress, and evict outdated files. */
async function startDownloads(sizes) {
  const cache = await self.caches?.open(CACHE_NAME).catch(() => undefined);
  const totalBytes = Object.values(sizes).reduce((sum, size) => sum + size);
  let receivedBytes = 0;
  const reportProgress = (byteCount) => postMessage({ progress: (receivedBytes += byteCount) / totalBytes });
  const urls = Object.keys(sizes).map(resolveUrl);
  const downloads = new Map(urls.map((url) => [url, fetchCached(url, cache, reportProgress)]));
  for (const download of downloads.values()) download.catch(() => {}); // `loadSession` reports failures.
  for (const { url } of (await cache?.keys()) ?? []) {
    if (url.startsWith(resolveUrl(".")) && !downloads.has(url)) cache.delete(url);
  }
  return downloads;
}

/** Deliver SIGALRM every `seconds` while Python runs. It polls index 0 of its interrupt buffer for a signal. */
function startSignalTimer(python, seconds) {
  let nextTime = 0;
  python.setInterruptBuffer({
    get 0() {
      if (performance.now() < nextTime) return 0;
      nextTime = performance.now() + 1000 * seconds;
      return SIGALRM;
    },
    set 0(_cleared) {},
  });
}

let maxMemoryBytes = Infinity;
const growMemory = WebAssembly.Memory.prototype.grow;
// If this throws, `malloc` fails and Python raises MemoryError. A page of WebAssembly memory is 64 KiB.
WebAssembly.Memory.prototype.grow = function (pageCount) {
  if (this.buffer.byteLength + pageCount * 2 ** 16 > maxMemoryBytes) throw new RangeError("maxMemoryBytes exceeded");
  return growMemory.call(this, pageCount);
};

async function loadSession() {
  const manifest = await fetchFromNetwork(resolveUrl("manifest.json"), { cache: "no-cache" });
  const { pyodide, archives, sizes } = await manifest.json();
  const indexURL = resolveUrl(pyodide);
  const [downloads, { loadPyodide }] = await Promise.all([startDownloads(sizes), import(`${indexURL}pyodide.mjs`)]);
  self.fetch = (url, options) => downloads.get(String(url)) ?? fetchFromNetwork(url, options);
  const [python] = await Promise.all([loadPyodide({ indexURL }), ...downloads.values()]);
  python.setStdin({ stdin: () => null });
  for (const path of archives) {
    const bytes = await (await downloads.get(resolveUrl(path))).arrayBuffer();
    python.unpackArchive(bytes, "zip", { extractDir: python.runPython("import site; site.getsitepackages()[0]") });
  }
  downloads.clear();
  startSignalTimer(python, python.pyimport("book.editor.watchdog").SIGNAL_INTERVAL_SECONDS);
  return python.pyimport("book.editor.session");
}

try {
  const session = await loadSession();
  const sendOutput = (output) => postMessage({ output });
  onmessage = ({ data }) => {
    if (data.action === "locate") maxMemoryBytes = MAX_SEARCH_MEMORY_BYTES;
    try {
      postMessage(JSON.parse(session.handle_request(JSON.stringify(data), sendOutput)));
    } catch (error) {
      postMessage({ fatalError: String(error.message).trim().split("\n").at(-1) });
    }
  };
  postMessage({});
} catch (error) {
  postMessage({ fatalError: error.message });
}
