package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestLinksLeadSomewhere(t *testing.T) {
	eachPage(t, func(t *testing.T, p page) {
		prose := regexp.MustCompile("(?s)`.*?`").ReplaceAllString(blockPattern.ReplaceAllString(p.text, ""), "")
		for _, link := range regexp.MustCompile(`\]\(([^:)#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(prose, -1) {
			target, anchor := p.path, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(p.path), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("it links to %s, which is not there", link[1])
			} else if anchor != "" && !readPage(target).hasHeading(anchor) {
				t.Errorf("it links to #%s, but %s has no such heading", anchor, target)
			}
		}
	})
}

func (p page) hasHeading(anchor string) bool {
	dropped := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(p.text, -1) {
		if strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}
