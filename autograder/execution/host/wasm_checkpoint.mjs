// Lets one process serve many submissions, with nothing left of the previous one.
//
// WebAssembly code can change only its memory, globals and tables, unless it calls an import.
// `RESTORABLE_IMPORTS` change at most those and Emscripten's file system, and a checkpoint restores
// all four. Any other import, which includes every path to a JavaScript object, taints the process
// before it runs. The host never reuses a tainted process.

const RESTORABLE_IMPORTS = new Set([
  ...["close", "fdstat_get", "pread", "pwrite", "read", "seek", "sync", "write"].map((name) => `fd_${name}`),
  ...["chdir", "chmod", "dup", "dup3", "faccessat", "fcntl64", "fstat64", "ftruncate64", "getcwd", "getdents64",
    "ioctl", "lstat64", "mkdirat", "newfstatat", "openat", "readlinkat", "renameat", "rmdir", "stat64", "unlinkat",
  ].map((name) => `__syscall_${name}`),
  ...["clock_res_get", "clock_time_get", "emscripten_date_now", "emscripten_get_now", "random_get"],
  ...["_gmtime_js", "_localtime_js", "_mktime_js", "_Py_CheckEmscriptenSignals_Helper", "_try_fcntl64"],
]);
const [TABLE_SECTION, GLOBAL_SECTION, EXPORT_SECTION] = [4, 6, 7];
const STATE_PREFIX = "state:";

/** Make each function of `imports` that is not restorable call `onTaint` first. */
export function guardImports(imports, onTaint) {
  const guards = new Map(); // Aliases share an entry of the function table, here as in the snapshot.
  for (const [name, original] of Object.entries(imports)) {
    if (typeof original === "function" && !RESTORABLE_IMPORTS.has(name)) {
      imports[name] = guards.getOrInsert(original, Object.assign((...args) => (onTaint(), original(...args)), original));
    }
  }
}

/** Return the module `binary` with an export for each table and global that it defines. */
export function exportState(binary) {
  let offset = 8;
  const readInteger = (byte = binary[offset++]) => (byte < 128 ? byte : byte - 128 + 128 * readInteger());
  const encodeInteger = (value) => (value < 128 ? [value] : [(value % 128) + 128, ...encodeInteger(value >> 7)]);
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(binary));
  const entries = [];
  for (;;) {
    const [start, sectionId, size] = [offset, binary[offset++], readInteger()];
    const [end, count] = [offset + size, readInteger()];
    if (sectionId === EXPORT_SECTION) {
      const body = Buffer.concat([Buffer.from(encodeInteger(count + entries.length)), binary.subarray(offset, end), ...entries]);
      const header = Buffer.from([sectionId, ...encodeInteger(body.length)]);
      return Buffer.concat([binary.subarray(0, start), header, body, binary.subarray(end)]);
    }
    const [kind, kindId] = { [TABLE_SECTION]: ["table", 1], [GLOBAL_SECTION]: ["global", 3] }[sectionId] ?? [];
    const firstIndex = imports.filter((entry) => entry.kind === kind).length;
    for (let index = firstIndex; kind && index < firstIndex + count; index++) {
      const name = Buffer.from(`${STATE_PREFIX}${kind}${index}`);
      entries.push(Buffer.from([name.length, ...name, kindId, ...encodeInteger(index)]));
    }
    offset = end;
  }
}

/** Record the instance with `exports`, and `fileSystem`. Return the function that restores them. */
export function createCheckpoint(exports, fileSystem) {
  const restorers = [recordBytes(new Uint8Array(exports.memory.buffer)), ...recordObjects(fileSystem)];
  for (const [name, state] of Object.entries(exports)) {
    // Compiled C has no instruction that changes the function table.
    if (!name.startsWith(STATE_PREFIX) || state === exports.__indirect_function_table) continue;
    restorers.push(state instanceof WebAssembly.Table ? recordTable(state) : recordGlobal(state));
  }
  return () => restorers.forEach((restore) => restore());
}

/** The result throws if `bytes` are detached, as when memory has grown. */
function recordBytes(bytes) {
  const copy = bytes.slice();
  return () => bytes.set(copy);
}

function recordGlobal(global) {
  const { value } = global;
  return () => Object.is(global.value, value) || (global.value = value);
}

function recordTable(table) {
  const values = Array.from({ length: table.length }, (_, index) => table.get(index));
  return () => {
    if (table.length !== values.length) throw new RangeError("a table has grown, and cannot shrink");
    values.forEach((value, index) => table.set(index, value));
  };
}

/** Yield a restoring function for each object that is reachable from `root`. */
function* recordObjects(root) {
  const objects = new Set([root]);
  for (const object of objects) {
    if (ArrayBuffer.isView(object)) {
      yield recordBytes(object);
      continue;
    }
    const [prototype, keys, values] = [Object.getPrototypeOf(object), Object.keys(object), Object.values(object)];
    const length = Array.isArray(object) ? object.length : null;
    for (const value of values) if (value && typeof value === "object") objects.add(value);
    yield () => {
      Object.setPrototypeOf(object, prototype); // A file that is named `__proto__` changes it.
      const currentKeys = Object.keys(object);
      // The order of a directory's entries is state too.
      if (currentKeys.some((key, index) => key !== keys[index])) for (const key of currentKeys) delete object[key];
      keys.forEach((key, index) => (object[key] = values[index]));
      if (length !== null) object.length = length;
    };
  }
}
