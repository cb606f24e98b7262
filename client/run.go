package client

import (
	"regexp"
	"slices"
	"strings"
)

// ciSystems lists the variables whose values, together, are new for each attempt of a job.
var ciSystems = []struct {
	name      string
	variables []string
}{
	{"github", []string{"GITHUB_RUN_ID", "GITHUB_RUN_ATTEMPT"}},
	{"gitlab", []string{"CI_JOB_ID"}},
	{"circleci", []string{"CIRCLE_BUILD_NUM"}},
	{"buildkite", []string{"BUILDKITE_JOB_ID"}},
}

const maxRunIDLength = 64

var notInRunID = regexp.MustCompile(`[^A-Za-z0-9._-]+`)

// runFromEnvironment returns CATCHER_RUN, or else an ID for this attempt of a CI job, or else "".
// testdata/run-ids.json has the cases, which all clients share.
func runFromEnvironment(getenv func(string) string) string {
	if run := strings.TrimSpace(getenv("CATCHER_RUN")); run != "" {
		return run
	}
	for _, system := range ciSystems {
		parts := []string{system.name}
		for _, variable := range system.variables {
			parts = append(parts, strings.TrimSpace(getenv(variable)))
		}
		if !slices.Contains(parts, "") {
			return toRunID(strings.Join(parts, "-"))
		}
	}
	return ""
}

// toRunID keeps the end of a long text, because the attempt is there.
func toRunID(text string) string {
	id := notInRunID.ReplaceAllString(text, "-")
	return id[max(len(id)-maxRunIDLength, 0):]
}
