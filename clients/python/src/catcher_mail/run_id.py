"""Takes the run ID from the environment. testdata/run-ids.json has the cases, which all clients share."""

import re
from collections.abc import Mapping

# The variables whose values, together, are new for each attempt of a job.
_CI_SYSTEMS = {
    "github": ["GITHUB_RUN_ID", "GITHUB_RUN_ATTEMPT"],
    "gitlab": ["CI_JOB_ID"],
    "circleci": ["CIRCLE_BUILD_NUM"],
    "buildkite": ["BUILDKITE_JOB_ID"],
}
_MAX_LENGTH = 64


def run_from_environment(environment: Mapping[str, str]) -> str | None:
    """Returns CATCHER_RUN, or else an ID for this attempt of a CI job."""
    given = environment.get("CATCHER_RUN", "").strip()
    if given:
        return given
    for system, variables in _CI_SYSTEMS.items():
        values = [environment.get(name, "").strip() for name in variables]
        if all(values):
            run = re.sub(r"[^A-Za-z0-9._-]+", "-", "-".join([system, *values]))
            return run[-_MAX_LENGTH:]  # the attempt is at the end
    return None
