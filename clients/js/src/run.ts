/** The variables whose values, together, are new for each attempt of a job. */
const CI_SYSTEMS = {
  github: ["GITHUB_RUN_ID", "GITHUB_RUN_ATTEMPT"],
  gitlab: ["CI_JOB_ID"],
  circleci: ["CIRCLE_BUILD_NUM"],
  buildkite: ["BUILDKITE_JOB_ID"],
};
const MAX_RUN_ID_LENGTH = 64;

/** CATCHER_RUN, or else an ID for this attempt of a CI job. testdata/run-ids.json has the cases of all clients. */
export function runFromEnvironment(env: Record<string, string | undefined>): string | undefined {
  const given = env.CATCHER_RUN?.trim();
  if (given) return given;
  for (const [system, variables] of Object.entries(CI_SYSTEMS)) {
    const values = variables.map((name) => env[name]?.trim());
    if (values.every(Boolean)) return toRunId([system, ...values].join("-"));
  }
  return undefined;
}

/** Keeps the end of a long text, because the attempt is there. */
function toRunId(text: string): string {
  return text.replace(/[^A-Za-z0-9._-]+/g, "-").slice(-MAX_RUN_ID_LENGTH);
}
