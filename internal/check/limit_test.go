package check

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnlyTheStartOfAHugeBodyIsCheckedAndTheReportSaysSo(t *testing.T) {
	html := "<p>Hello {{first}}</p>" + strings.Repeat("<p>"+strings.Repeat("word ", 200)+"</p>\r\n", maxBodyBytes/1000) +
		"<p>Goodbye {{last}}</p>"
	report := fmt.Sprint(Run(Read([]byte("Content-Type: text/html\r\n\r\n"+html)), Keys{}).Findings)
	for text, want := range map[string]bool{
		"{{first}}": true, "{{last}}": false, fmt.Sprint(len(html), " bytes"): true, "first 4 MB": true,
	} {
		if strings.Contains(report, text) != want {
			t.Errorf("%q in the findings: want %t, in %s", text, want, report)
		}
	}
}
