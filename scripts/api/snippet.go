package main

import (
	"regexp"
	"slices"
	"strings"
)

var (
	wgslComment  = regexp.MustCompile(`//.*`)
	wgslFunction = regexp.MustCompile(`(?m)^fn (\w+)(\([^{]*?) \{`)
	wgslStruct   = regexp.MustCompile(`(?m)^struct (\w+) \{([^}]*)\}`)
	wgslMember   = regexp.MustCompile(`(?m)(\w+): (.*?),? *$`)
	wgslOther    = regexp.MustCompile(`(?m)^(const|alias) (\w+)(.*?);`)
	wgslLabel    = regexp.MustCompile(`\w+: `)

	glslFunction = regexp.MustCompile(`(?m)^(\w+) (\w+)(\(.*\))`)
	glslMember   = regexp.MustCompile(`(\w+) (\w+);`)
	glslLabel    = regexp.MustCompile(` \w+([,)])`)
)

// ofSnippet describes what WGSL declares, but for its private names.
func ofSnippet(source string) (lines []string) {
	source = wgslComment.ReplaceAllString(source, "")
	for _, match := range wgslFunction.FindAllStringSubmatch(source, -1) {
		lines = append(lines, match[1]+" fn"+wgslLabel.ReplaceAllString(match[2], ""))
	}
	for _, match := range wgslStruct.FindAllStringSubmatch(source, -1) {
		lines = append(lines, match[1]+" struct")
		for _, member := range wgslMember.FindAllStringSubmatch(match[2], -1) {
			lines = append(lines, match[1]+"."+member[1]+" member "+member[2])
		}
	}
	for _, match := range wgslOther.FindAllStringSubmatch(source, -1) {
		lines = append(lines, match[2]+" "+match[1]+match[3])
	}
	return slices.DeleteFunc(lines, isPrivate)
}

// ofGLSL is ofSnippet for GLSL, whose comments and structs begin as WGSL's do.
func ofGLSL(source string) (lines []string) {
	source = wgslComment.ReplaceAllString(source, "")
	for _, match := range glslFunction.FindAllStringSubmatch(source, -1) {
		lines = append(lines, match[2]+" fn"+glslLabel.ReplaceAllString(match[3], "$1")+" -> "+match[1])
	}
	for _, match := range wgslStruct.FindAllStringSubmatch(source, -1) {
		lines = append(lines, match[1]+" struct")
		for _, member := range glslMember.FindAllStringSubmatch(match[2], -1) {
			lines = append(lines, match[1]+"."+member[2]+" member "+member[1])
		}
	}
	return slices.DeleteFunc(lines, isPrivate)
}

func isPrivate(line string) bool { return strings.HasPrefix(line, "sinew_private_") }
