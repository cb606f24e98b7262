package vocabulary

import (
	"regexp"
	"strings"
)

// issueSubject matches the ways in which trackers put a project and an issue's number around its title.
var issueSubject = regexp.MustCompile(`(?i)` +
	`^(?:re: |\[[^\] ]+/[^\]]+\] |[^|]+ \| ).*\([a-z ]*[#!]\d+\)$` + // Gitea, GitHub, GitLab
	`|^(?:re: )?\[[^\]]+ - [^\]]+ #\d+\]` + // Redmine
	`|^(?:re: )?\[jira\]`)

// IsIssueTitle reports whether a subject is that of an issue tracker's notice. Its words are a user's, and say
// nothing of what the mail is for.
func IsIssueTitle(subject string) bool {
	return strings.ContainsAny(subject, "[(") && issueSubject.MatchString(strings.TrimSpace(subject))
}
