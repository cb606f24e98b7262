package match

import (
	"strings"
	"testing"
)

func TestOnlyCostlyRepeatsAreRefused(t *testing.T) {
	patterns := map[string]bool{
		`^Your code is \d{6}$`:                  true,
		`^.{1,255}$`:                            true,
		strings.Repeat("one|two.", 500) + "end": true,
		`(\w?\s?){1000}\d{9}`:                   false,
	}
	for pattern, accepted := range patterns {
		if _, err := SubjectRegex(pattern); (err == nil) != accepted {
			t.Errorf("%.40s: %v", pattern, err)
		}
	}
}
