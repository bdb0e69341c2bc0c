/** Gives the match once a process has printed the pattern. It fails, with all that was printed, if the process ends. */
export function awaitOutput(child, pattern) {
  let output = "";
  return new Promise((resolve, reject) => {
    for (const pipe of [child.stdout, child.stderr]) {
      pipe.on("data", (chunk) => {
        output += chunk;
        const match = output.match(pattern);
        if (match) resolve(match);
      });
    }
    child.on("error", reject).on("close", () => reject(new Error(`${child.spawnfile} stopped:\n${output}`)));
  });
}
