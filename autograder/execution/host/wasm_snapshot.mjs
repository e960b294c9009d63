// Builds and loads a snapshot of Pyodide with NumPy imported. Pyodide's own snapshot omits files
// and dynamic libraries, so the files are saved beside it, and each `dlopen` and `dlsym` is
// recorded and replayed.

import createModule from "./pyodide.asm.mjs";
import { loadPyodide } from "./pyodide.mjs";
import { exportState } from "./wasm_checkpoint.mjs";

const SITE_PACKAGES = "/lib/python3.14/site-packages";
// Byte offsets in Emscripten's `struct dso`.
const [MEMORY_BASE_OFFSET, FILE_DATA_OFFSET] = [12, 28];
const FREE_MEMORY_BYTES = 16 * 2 ** 20; // A submission that needs more taints the process.

const getPath = (name) => `${import.meta.dirname}/${name}`;
const readFile = (name) => Deno.readFileSync(getPath(name));

/** Load Pyodide with `options`. `onImports` may change the imports of its main module. */
async function startPython(options, onImports) {
  const { instantiate } = WebAssembly;
  let exports;
  delete WebAssembly.Suspending; // A suspended stack would be state outside a checkpoint.
  WebAssembly.instantiate = async (binary, imports) => {
    if (imports?.env?._dlopen_js) onImports(imports.env);
    const result = await instantiate(binary, imports);
    if (imports?.env?._dlopen_js) exports = result.instance.exports;
    return result;
  };
  const env = { HOME: "/scratch", TMPDIR: "/scratch", PYTHONHASHSEED: "0" };
  const python = await loadPyodide({ indexURL: getPath(""), createPyodideModule: createModule, env, ...options });
  installFiles(python);
  return { python, exports };
}

function installFiles({ FS }) {
  const data = readFile("files.bin");
  const directories = new Set();
  let offset = 0;
  for (const [name, size] of JSON.parse(Deno.readTextFileSync(getPath("files.json")))) {
    const directory = `${SITE_PACKAGES}/${name}`.replace(/\/[^/]*$/, "");
    if (!directories.has(directory)) FS.mkdirTree(directory);
    directories.add(directory);
    FS.writeFile(`${SITE_PACKAGES}/${name}`, data.subarray(offset, (offset += size)), { canOwn: true });
  }
}

/** Write the snapshot into the directory of this script. */
export async function buildSnapshot() {
  Deno.writeFileSync(getPath("pyodide.asm.wasm"), exportState(readFile("pyodide.asm.wasm")));
  const calls = [];
  const { python } = await startPython({ _makeSnapshot: true }, (imports) => {
    for (const name of ["_dlopen_js", "_dlsym_js"]) {
      const original = imports[name];
      imports[name] = Object.assign((...args) => {
        const tableLength = python._module.wasmTable.length;
        const result = original(...args);
        const { HEAPU32, UTF8ToString } = python._module;
        const symbol = name === "_dlsym_js" ? UTF8ToString(args[1]) : null;
        const memoryBase = HEAPU32[(args[0] + MEMORY_BASE_OFFSET) / 4];
        calls.push({ handle: args[0], memoryBase, tableLength, symbol, result });
        return result;
      }, original);
    }
  });
  python.runPython("from autograder.execution.sandbox import wasm_child; wasm_child.preload()");
  python._module._free(python._module._malloc(FREE_MEMORY_BYTES));
  Deno.writeFileSync(getPath("snapshot.bin"), python.makeMemorySnapshot());
  Deno.writeTextFileSync(getPath("calls.json"), JSON.stringify(calls));
}

/** Return `python`, restored from the snapshot, and its `exports`. See `startPython` for `onImports`. */
export async function loadSnapshot(onImports) {
  let imports;
  const snapshot = readFile("snapshot.bin");
  const createPyodideModule = async (settings) => {
    const module = await createModule(settings);
    imports.emscripten_resize_heap(snapshot.length);
    return module;
  };
  const result = await startPython({ _loadSnapshot: snapshot, createPyodideModule }, (env) => onImports((imports = env)));
  replayLinking(result.python._module, imports);
  return result;
}

/** Link the libraries at their recorded addresses, then undo their initialization of memory. */
function replayLinking(module, imports) {
  const heap = module.HEAPU8.slice();
  const calls = JSON.parse(Deno.readTextFileSync(getPath("calls.json")));
  for (const { handle, memoryBase, tableLength, symbol, result } of calls) {
    // Importing ctypes allocates an entry of the function table, and frees it.
    if (module.wasmTable.length < tableLength) module.removeFunction(module.addFunction(() => {}, "v"));
    if (symbol === null) {
      globalThis.recordedMemoryBase = memoryBase; // Read by the patch in wasm_runtime.py.
      module.HEAPU32[(handle + FILE_DATA_OFFSET) / 4] = 0;
      imports._dlopen_js(handle);
    } else if (imports._dlsym_js(handle, module.stringToNewUTF8(symbol), module._malloc(4)) !== result) {
      throw new Error(`${symbol} is not at its address in the snapshot`);
    }
  }
  delete globalThis.recordedMemoryBase;
  module.HEAPU8.set(heap);
}
