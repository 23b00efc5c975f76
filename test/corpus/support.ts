import { readdirSync } from "node:fs";
import { join } from "node:path";
import { SHARED } from "../support/files";

export { SHARED };

const filesIn = (extension, ...folders) =>
  folders.flatMap((name) =>
    readdirSync(join(SHARED, name), { recursive: true })
      .filter((file) => file.endsWith(extension))
      .map((file) => join(SHARED, name, file)),
  );
export const CASES = [
  ...filesIn(".yaml", "cases/rgd", "cases/reported", "cases/typekro"),
  ...filesIn(".ts", "cases/typekro"),
];
const REAL = filesIn(".yaml", "corpus/rgd", "corpus/typekro-rendered");
/** The cases, and a sample of the real RGDs. */
export const FILES = [...CASES, ...REAL.filter((_, index) => process.env.WHOLE_CORPUS || index % 4 === 0)];
