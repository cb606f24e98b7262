// Package xoauth2 reads the SASL mechanism XOAUTH2, with which apps log in to Gmail and Microsoft 365.
package xoauth2

import "strings"

// Parse reads "user=NAME" and "auth=Bearer TOKEN", each ended by byte 1. What is missing is returned as "".
func Parse(response string) (user, token string) {
	for field := range strings.SplitSeq(response, "\x01") {
		name, value, _ := strings.Cut(field, "=")
		switch name {
		case "user":
			user = value
		case "auth":
			_, token, _ = strings.Cut(value, " ")
		}
	}
	return user, token
}
