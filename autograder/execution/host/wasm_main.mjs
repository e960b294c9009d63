// Runs in Deno. `build` writes the snapshot. `serve MEMORY_MB FILE_MB` runs one submission after
// another, over the frames that wasm_process.py describes.

import process from "node:process";
import { createCheckpoint, guardImports } from "./wasm_checkpoint.mjs";
import { buildSnapshot, loadSnapshot } from "./wasm_snapshot.mjs";

const [RESET_HEADER, TAINT_HEADER] = [0, -1];
const SIGALRM = 14;
const SIGNAL_INTERVAL_MS = 20;
const FIRST_CPU_CLOCK_ID = 2; // In WASI, after the real-time and monotonic clocks.
const MAX_RETAINED_BYTES = 400 * 2 ** 20; // Garbage must not use up the next submission's limit.

class ResetRequest extends Error {}

function writeFrame(header, payload = new Uint8Array()) {
  const frame = new Uint8Array(4 + payload.length);
  new DataView(frame.buffer).setInt32(0, header, true);
  frame.set(payload, 4);
  for (let offset = 0; offset < frame.length; ) offset += Deno.stdout.writeSync(frame.subarray(offset));
}

const readInput = (buffer) => Deno.stdin.readSync(buffer) ?? Deno.exit(1);

function readHeader() {
  const header = new Uint8Array(4);
  for (let offset = 0; offset < header.length; ) offset += readInput(header.subarray(offset));
  return new DataView(header.buffer).getInt32(0, true);
}

/** Create /dev/host, which carries the frames' payloads, and remove the terminal's devices. */
function installDevices(FS) {
  for (const stream of FS.streams) if (stream) FS.closeStream(stream.fd);
  const keptDevices = ["null", "random", "urandom"].map((name) => FS.stat(`/dev/${name}`).rdev);
  FS.devices = Object.fromEntries(keptDevices.map((device) => [device, FS.devices[device]]));
  for (const name of FS.readdir("/dev")) if (/^(std|tty)/.test(name)) FS.unlink(`/dev/${name}`);
  for (let descriptor = 0; descriptor < 3; descriptor++) FS.open("/dev/null", "r+");
  let remainingBytes = 0;
  const device = FS.makedev(255, 0);
  FS.registerDevice(device, {
    read(_stream, heap, offset, length) {
      if (!length) return 0;
      if ((remainingBytes ||= readHeader()) === RESET_HEADER) throw new ResetRequest();
      const byteCount = readInput(new Uint8Array(heap.buffer, offset, Math.min(length, remainingBytes)));
      remainingBytes -= byteCount;
      return byteCount;
    },
    write(_stream, heap, offset, length) {
      if (length) writeFrame(length, new Uint8Array(heap.buffer, offset, length));
      return length;
    },
  });
  FS.mkdev("/dev/host", device);
}

/** Make a `malloc` fail above `memoryBytes` more, and a write once files hold `fileBytes`. */
function applyLimits({ FS, ERRNO_CODES, _module }, memoryBytes, fileBytes) {
  const maxMemoryBytes = _module.HEAPU8.length + memoryBytes;
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pageCount) {
    if (this.buffer.byteLength + pageCount * 2 ** 16 > maxMemoryBytes) throw new RangeError("memoryBytes exceeded");
    return grow.call(this, pageCount);
  };
  FS.writtenBytes = 0; // It is in `FS`, as `node.writtenBytes` is, so that the checkpoint restores it.
  const recordSize = (node, size) => {
    const totalBytes = FS.writtenBytes + size - (node.writtenBytes ?? 0);
    if (totalBytes > fileBytes) throw new FS.ErrnoError(ERRNO_CODES.EFBIG);
    [FS.writtenBytes, node.writtenBytes] = [totalBytes, size];
  };
  const { destroyNode, filesystems: { MEMFS } } = FS;
  const { resizeFileStorage, ops_table: { file: { stream } } } = MEMFS;
  const { write } = stream;
  stream.write = (file, heap, offset, length, position, ...rest) => {
    recordSize(file.node, Math.max(file.node.usedBytes, position + length));
    return write(file, heap, offset, length, position, ...rest);
  };
  MEMFS.resizeFileStorage = (node, size) => (recordSize(node, size), resizeFileStorage(node, size));
  FS.destroyNode = (node) => (recordSize(node, 0), destroyNode(node));
}

function getCpuMicroseconds() {
  const { user, system } = process.threadCpuUsage(); // Other threads compile.
  return user + system;
}

async function serveSubmissions(memoryMb, fileMb) {
  let [isTainted, isServing, nextSignalTime, initialCpuMicroseconds] = [false, false, 0, 0];
  const { python, exports } = await loadSnapshot((imports) => {
    const getClockTime = imports.clock_time_get;
    imports.clock_time_get = Object.assign((clockId, precision, address) => {
      if (clockId < FIRST_CPU_CLOCK_ID) return getClockTime(clockId, precision, address);
      python._module.HEAP64[address >>> 3] = BigInt(Math.round(1000 * (getCpuMicroseconds() - initialCpuMicroseconds)));
      return 0;
    }, getClockTime);
    imports._Py_CheckEmscriptenSignals_Helper = () => {
      if (Date.now() < nextSignalTime) return 0;
      nextSignalTime = Date.now() + SIGNAL_INTERVAL_MS;
      return SIGALRM;
    };
    guardImports(imports, () => {
      if (!isServing || isTainted) return;
      writeFrame(TAINT_HEADER);
      isTainted = true;
    });
  });
  Deno.permissions.revokeSync({ name: "read" });
  installDevices(python.FS);
  applyLimits(python, memoryMb * 2 ** 20, fileMb * 2 ** 20);
  python.setInterruptBuffer([0]); // Python now polls for signals.
  const source = python._module.stringToNewUTF8("wasm_child.main()");
  python.FS.filesystems = {}; // They refer to Deno's modules, and only `mount` reads them.
  const restoreCheckpoint = createCheckpoint(exports, python.FS);
  const maxResidentBytes = Deno.memoryUsage().rss + MAX_RETAINED_BYTES;
  isServing = true;
  while (Deno.memoryUsage().rss < maxResidentBytes) {
    [nextSignalTime, initialCpuMicroseconds] = [Date.now() + SIGNAL_INTERVAL_MS, getCpuMicroseconds()];
    writeFrame(RESET_HEADER);
    try {
      exports.PyRun_SimpleString(source); // `runPython` would taint the process.
      Deno.exit(1);
    } catch (error) {
      if (!(error instanceof ResetRequest)) throw error;
    }
    restoreCheckpoint();
  }
}

const [command, ...limits] = Deno.args;
await (command === "build" ? buildSnapshot() : serveSubmissions(...limits.map(Number)));
Deno.exit();
