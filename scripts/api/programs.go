package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// ofPrograms describes the programs in a folder, by what their help says.
func ofPrograms(folder string) (api, error) {
	built, err := os.MkdirTemp("", "api")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(built)
	if _, err := output(nil, "go", "build", "-C", folder, "-o", built, "./..."); err != nil {
		return nil, err
	}
	programs, err := os.ReadDir(built)
	found := api{}
	for _, program := range programs {
		name := strings.TrimSuffix(program.Name(), ".exe")
		found["cmd."+name], err = ofCommand([]string{name}, func(words []string) ([]byte, error) {
			return output(nil, filepath.Join(built, program.Name()), slices.Concat(words[1:], []string{"--help"})...)
		})
		if err != nil {
			break
		}
	}
	return found, err
}

var (
	flagHelp    = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( ?\S*)`)
	commandList = regexp.MustCompile(`(?m)^Available Commands:\n((?:  .*\n)+)`)
)

// ofCommand describes a command and those beneath it, but for the two that cobra adds.
func ofCommand(words []string, helpOf func(words []string) ([]byte, error)) ([]string, error) {
	help, err := helpOf(words)
	if err != nil {
		return nil, err
	}
	command := strings.Join(words, " ")
	lines := []string{command}
	_, flags, _ := strings.Cut(string(help), "\nFlags:\n")
	for _, match := range flagHelp.FindAllStringSubmatch(flags, -1) {
		short, long, value := match[1], match[2], ""
		if strings.TrimSpace(match[3]) != "" {
			value = " VALUE"
		}
		if lines = append(lines, command+" "+long+value); short != "" {
			lines = append(lines, command+" "+short+" is "+long)
		}
	}
	for _, list := range commandList.FindAllSubmatch(help, -1) {
		for entry := range strings.Lines(string(list[1])) {
			if name := strings.Fields(entry)[0]; name != "help" && name != "completion" {
				beneath, err := ofCommand(append(slices.Clip(words), name), helpOf)
				if err != nil {
					return nil, err
				}
				lines = append(lines, beneath...)
			}
		}
	}
	return lines, nil
}

func output(environment []string, program string, arguments ...string) ([]byte, error) {
	var complaints bytes.Buffer
	command := exec.Command(program, arguments...)
	command.Env, command.Stderr = append(os.Environ(), environment...), &complaints
	text, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%v: %w\n%s", command, err, &complaints)
	}
	return text, nil
}
