package host

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// untrusted starts a command that must not be executed, and that no system call would accept.
const untrusted = "\x00"

// Trust notes that the user has named a program, so that a cube may name it from now on.
func Trust(path string) error {
	mark, err := trustMark(path)
	if err != nil {
		return err
	}
	return os.WriteFile(mark, []byte(path), 0o600)
}

// FromCube returns the command for a program that a cube names. Anyone may have written the cube, and a runtime
// first starts outside the sandbox, so Check refuses the command unless the user has named that program too.
func FromCube(path string) string {
	if path == "" {
		return ""
	}
	mark, err := trustMark(path)
	if err == nil {
		_, err = os.Stat(mark)
	}
	if err != nil {
		return untrusted + path
	}
	return path
}

// Check says why a command for the program may not be executed, if that is so.
func (p Program) Check(command string) error {
	if path, is := strings.CutPrefix(command, untrusted); is {
		return fmt.Errorf("the cube names the program %q, which you have not named on this machine; run it once with %s and a program that you trust", path, p.Flag)
	}
	return nil
}

func trustMark(path string) (string, error) {
	folder, err := Cache("programs")
	return filepath.Join(folder, fmt.Sprintf("%x", sha256.Sum256([]byte(path)))), err
}
