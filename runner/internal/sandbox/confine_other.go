//go:build !linux

package sandbox

import (
	"errors"
	"os"
	"syscall"
)

const privateScratch = ""

func strongest() (Sandbox, error) { return Sandbox{}, errors.New("the sandbox needs Linux") }

func executable() (string, error) { return os.Executable() }

func (order) attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func (o order) confine() error {
	o.Memory = 0 // other kernels refuse or ignore this limit
	return o.limit(map[int]uint64{})
}

func (o order) exec(args, env []string) error { return syscall.Exec(o.Path, args, env) }
