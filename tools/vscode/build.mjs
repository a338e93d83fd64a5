// Bundles the extension and its map into `out`, or with `--tests` the tests in real editors.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { argv } from "node:process";

import { build } from "esbuild";

/**
 * The licences of the packages that these files belong to.
 * @param {string[]} files
 */
function licences(files) {
  const folders = files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  return [...new Set(folders)].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^licen[cs]e/i.test(name))
      .map((name) => `${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`),
  );
}

if (argv.includes("--tests")) {
  const entryPoints = ["test/editors/*.test.ts", "test/editors/record.ts"];
  await build({ entryPoints, outdir: "out/test", bundle: true, platform: "node", packages: "external" });
} else {
  const common = /** @type {const} */ ({ bundle: true, minify: true, metafile: true, target: "es2022" });
  const bundles = await Promise.all([
    build({ ...common, entryPoints: ["src/extension.ts"], outfile: "out/extension.js", platform: "node", external: ["vscode"] }),
    build({ ...common, entryPoints: ["src/map/main.ts"], outfile: "out/map.js" }),
  ]);
  const files = bundles.flatMap((bundle) => Object.keys(bundle.metafile.inputs));
  writeFileSync("out/THIRD-PARTY.txt", licences(files).join("\n\n"));
}
