// node examples/play-trek.js [CAPTAIN.onnx]

import { pathToFileURL } from "node:url";
import { watch } from "./watch-trek.js";

await watch(console.log, process.argv[2] && pathToFileURL(process.argv[2]));
