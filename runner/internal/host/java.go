package host

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// OldestJava is the oldest release that the harness runs on.
const OldestJava = 17

// JVM is what a java command says of itself.
type JVM struct {
	// Home is empty if the command is not Java.
	Home, Version string
	Release       int
}

// AskJava runs a java command, which also resolves the shim of a version manager.
func AskJava(ctx context.Context, command string) (JVM, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	ask := exec.CommandContext(ctx, command, "-XshowSettings:properties", "-version")
	ask.WaitDelay = time.Second
	out, err := ask.CombinedOutput()
	properties := map[string]string{}
	for line := range strings.Lines(string(out)) {
		if name, text, is := strings.Cut(strings.TrimSpace(line), " = "); is {
			properties[name] = text
		}
	}
	release, _ := strconv.Atoi(properties["java.specification.version"]) // Java 8 says 1.8, and is too old as well
	return JVM{properties["java.home"], properties["java.runtime.version"], release}, err
}
