package shader

import (
	"slices"
	"strings"
)

// specialise takes out the branches that constants decide, since DX12's compiler spends as long on dead code as on live. It knows
// "if NAME {" and "if NAME && ... {", with or without a plain else, and goes by the indentation. What it leaves is still right.
func specialise(source string, constants map[string]bool) string {
	lines := strings.Split(source, "\n")
	for i := 0; i < len(lines); i++ {
		indent, condition, _ := strings.Cut(lines[i], "if ")
		name, rest, _ := strings.Cut(condition, " ")
		value, known := constants[name]
		if !known || strings.TrimSpace(indent) != "" || rest != "{" && (value || !strings.HasPrefix(rest, "&& ")) {
			continue
		}
		closing := func(after int) int {
			return after + 1 + slices.IndexFunc(lines[after+1:], func(line string) bool { return strings.HasPrefix(line, indent+"}") })
		}
		end := closing(i)
		then, otherwise := lines[i+1:end], []string(nil)
		if middle := end; lines[middle] == indent+"} else {" {
			end = closing(middle)
			otherwise = lines[middle+1 : end]
		}
		if lines[end] != indent+"}" {
			continue
		}
		if !value {
			then = otherwise
		}
		lines = slices.Concat(lines[:i], []string{indent + "{"}, then, lines[end:])
	}
	return strings.Join(lines, "\n")
}
