package shader

import (
	"strings"
	"testing"
)

func TestSpecialiseDropsOnlyWhatIsDead(t *testing.T) {
	for source, want := range map[string]string{ // Each | is a new line. An empty result is the source itself.
		"if OFF {|  a|}|b":                          "{|}|b",
		"if ON {|  a|} else {|  b|}":                "{|  a|}",
		"if OFF && x {|  if y {|  }|} else {|  b|}": "{|  b|}",
		"if ON {|  if OFF {|    a|  }|  b|}":        "{|  {|  }|  b|}",
		"if ON && x {|  a|} else {|  b|}":           "",
		"if OFF {|  a|} else if x {|  b|}":          "",
		"if x {|  a|} else if OFF {|  b|}":          "",
		"if OFF != x {|  a|}":                       "",
		"if OFFSET {|  a|}":                         "",
	} {
		if want == "" {
			want = source
		}
		got := specialise(strings.ReplaceAll(source, "|", "\n"), map[string]bool{"ON": true, "OFF": false})
		if got = strings.ReplaceAll(got, "\n", "|"); got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}
