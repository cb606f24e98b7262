// Builds the image, and starts containers from it. The image is kept, so that each test file reuses its layers.
import { setTimeout as delay } from "node:timers/promises";
import { Client, freePorts, projectRoot, run } from "../catcher.mjs";

export const docker = async (...args) => (await run("docker", args, { cwd: projectRoot })).stdout.trim();
export const inspect = async (id) => JSON.parse(await docker("inspect", id))[0];

export const image = "catcher-e2e";
await docker("build", "--quiet", "--tag", image, ".");

/** Runs a shell script as root in a container of its own, and returns its output. */
export const shell = (script, ...options) => docker("run", "--rm", ...options, "--entrypoint", "sh", image, "-c", script);

let volumes = 0;

/** Returns the name of a new volume, after `script` has run in it as root. */
export async function volumeAfter(script) {
  const name = `catcher-e2e-${process.pid}-${volumes++}`;
  // Docker resets an empty volume's owner and mode to the image's.
  await shell(`cd /volume && touch keep && ${script}`, "--volume", `${name}:/volume`);
  return name;
}

export async function removeVolumes() {
  for (let i = 0; i < volumes; i++) await docker("volume", "rm", `catcher-e2e-${process.pid}-${i}`);
}

class Container extends Client {
  constructor(id, ports) {
    super(ports);
    this.id = id;
  }

  /** Waits for the start to end, and returns "healthy", "unhealthy" or "exited". */
  async status() {
    for (let tries = 0; tries < 300; tries++) {
      const { State } = await inspect(this.id);
      if (!State.Running) return "exited";
      if (State.Health.Status !== "starting") return State.Health.Status;
      await delay(200);
    }
    return "starting";
  }

  async log() {
    const { stdout, stderr } = await run("docker", ["logs", this.id]);
    return stdout + stderr;
  }

  exec(...command) {
    return docker("exec", this.id, ...command);
  }

  remove() {
    return (this.removal ??= docker("rm", "--force", "--volumes", this.id));
  }
}

/** Runs the image with `options` for `docker run` and `flags` for catcher, until test `t` ends. */
export async function startContainer(t, options, flags = []) {
  const [smtpPort, httpPort] = await freePorts(2);
  const published = ["--publish", `127.0.0.1:${smtpPort}:1025`, "--publish", `127.0.0.1:${httpPort}:8025`];
  const id = await docker("run", "--detach", ...published, ...options, image, ...flags);
  const container = new Container(id, { smtpPort, httpPort });
  t.after(() => container.remove());
  return container;
}
