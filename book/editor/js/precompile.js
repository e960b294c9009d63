// Runs in Node at build time: `precompile.py` rewrites the two zips in the directory `argv[2]`.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide } from "pyodide";

const python = await loadPyodide();
const getPath = (name) => join(process.argv[2], name);
const importRoots = {
  "libraries.zip": python.runPython("import site; site.getsitepackages()[0]"),
  "python_stdlib.zip": python.runPython("import sys; next(p for p in sys.path if p.endswith('.zip'))"),
};
const libraries = new Uint8Array(readFileSync(getPath("libraries.zip")));
python.unpackArchive(libraries, "zip", { extractDir: importRoots["libraries.zip"] });
python.runPython(readFileSync(new URL("../precompile.py", import.meta.url), "utf8"));

for (const [name, importRoot] of Object.entries(importRoots)) {
  python.FS.writeFile("source.zip", readFileSync(getPath(name)));
  python.globals.get("precompile_archive")("source.zip", "target.zip", importRoot);
  writeFileSync(getPath(name), python.FS.readFile("target.zip"));
}
