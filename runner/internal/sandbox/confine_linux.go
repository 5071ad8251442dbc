package sandbox

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"syscall"
	"unsafe"

	"github.com/landlock-lsm/go-landlock/landlock"
	llsys "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

const (
	// privateScratch is covered by an empty file system in each mount namespace.
	privateScratch = "/dev/shm"
	// maxTasks bounds the processes and threads of one program.
	maxTasks = 64
	// stackSize keeps the user's own limit from deciding how deep a program can recurse.
	stackSize = 8 << 20
	// nobody is the user that root's programs run as, since root ignores maxTasks.
	nobody = 65534
	// signalScopes is the Landlock version that keeps signals inside a sandbox.
	signalScopes = 6
	// fixedAddresses is the personality ADDR_NO_RANDOMIZE.
	fixedAddresses = 0x0040000
)

func strongest() (Sandbox, error) {
	version, err := llsys.LandlockGetABIVersion()
	if err != nil {
		return Sandbox{}, fmt.Errorf("this kernel has no Landlock, which needs Linux 5.13 or later and must be enabled at boot (%w)", err)
	}
	s := Sandbox{Landlock: version, Namespaces: true}
	if s.probe() != nil {
		s.Namespaces = false
		err = s.probe()
	}
	return s, err
}

// executable names this binary even after its file was replaced or removed.
func executable() (string, error) { return "/proc/self/exe", nil }

func (o order) attributes() *syscall.SysProcAttr {
	a := &syscall.SysProcAttr{Setsid: true}
	if !o.Namespaces {
		return a
	}
	a.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWIPC
	a.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN}
	uid, gid, size := os.Geteuid(), os.Getegid(), 1
	if uid == 0 {
		gid, size, a.GidMappingsEnableSetgroups = 0, nobody+1, true
	}
	a.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: size}}
	a.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: size}}
	return a
}

func (o order) confine() error {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return err
	}
	// Some hashes are addresses, such as that of Python's None, and decide the
	// order of sets. A container may refuse this, which is no reason to stop.
	_, _, _ = unix.RawSyscall(unix.SYS_PERSONALITY, fixedAddresses, 0, 0)
	limits := map[int]uint64{unix.RLIMIT_STACK: stackSize}
	if o.Landlock == 0 {
		return o.limit(limits)
	}
	limits[unix.RLIMIT_NPROC] = maxTasks
	if !o.Namespaces {
		limits[unix.RLIMIT_NPROC] += tasksOfUser()
	}
	for _, step := range []struct {
		name string
		run  func() error
	}{
		// Landlock does not govern what srmlab inherited already open.
		{"descriptors", func() error { return unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC) }},
		{"scratch folder", o.prepareScratch},
		{"privileges", o.dropPrivileges},
		{"Landlock", o.restrictFiles},
		{"resource limits", func() error { return o.limit(limits) }},
		{"seccomp", o.restrictCalls},
	} {
		if err := step.run(); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
	}
	return nil
}

// exec becomes the program, and limits its address space, since shared mappings escape the limit on data.
// This process may have reserved more than that, as Starlark does at its start, so it allocates nothing once the limit holds.
func (o order) exec(args, env []string) error {
	if o.Memory == 0 || o.Reserves {
		return syscall.Exec(o.Path, args, env)
	}
	var space unix.Rlimit
	argv, argsErr := syscall.SlicePtrFromStrings(args)
	envp, envErr := syscall.SlicePtrFromStrings(env)
	if err := errors.Join(argsErr, envErr, unix.Getrlimit(unix.RLIMIT_AS, &space)); err != nil {
		return err
	}
	space.Max = min(space.Max, 4*o.Memory)
	space.Cur = space.Max
	_, _, errno := syscall.RawSyscall6(unix.SYS_PRLIMIT64, 0, unix.RLIMIT_AS, uintptr(unsafe.Pointer(&space)), 0, 0, 0)
	if errno == 0 {
		_, _, errno = syscall.RawSyscall(unix.SYS_EXECVE, uintptr(unsafe.Pointer(argv[0])), uintptr(unsafe.Pointer(&argv[0])), uintptr(unsafe.Pointer(&envp[0])))
	}
	return errno
}

// tasksOfUser counts the threads that share the program's limit on tasks when
// it has no user namespace of its own.
func tasksOfUser() (n uint64) {
	uid := uint32(os.Geteuid())
	if uid == 0 {
		uid = nobody
	}
	folders, _ := filepath.Glob("/proc/[0-9]*/task")
	for _, folder := range folders {
		var stat unix.Stat_t
		if unix.Stat(folder, &stat) == nil && stat.Uid == uid {
			tasks, _ := os.ReadDir(folder)
			n += uint64(len(tasks))
		}
	}
	return n
}

func (o order) prepareScratch() error {
	switch {
	case o.Namespaces:
		return errors.Join(
			unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""),
			unix.Mount("scratch", o.Scratch, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, fmt.Sprintf("size=%d,nr_inodes=4096", 2*maxFileSize)))
	case os.Geteuid() == 0:
		return os.Chown(o.Scratch, nobody, nobody)
	}
	return nil
}

// dropPrivileges leaves no capability, except that root's programs may still
// pass through root's folders to an interpreter. Landlock decides what they read.
func (o order) dropPrivileges() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held, kept [2]unix.CapUserData
	if err := unix.Capget(&header, &held[0]); err != nil {
		return err
	}
	capability := uintptr(unix.CAP_DAC_READ_SEARCH)
	if held[0].Permitted&(1<<capability) == 0 {
		capability = unix.CAP_DAC_OVERRIDE
	}
	if os.Geteuid() == 0 {
		const keepCapabilities = 1 << 2 // SECBIT_NO_SETUID_FIXUP
		if err := unix.Prctl(unix.PR_SET_SECUREBITS, keepCapabilities, 0, 0, 0); err != nil {
			return err
		}
		for _, call := range [][2]uintptr{{unix.SYS_SETGROUPS, 0}, {unix.SYS_SETRESGID, nobody}, {unix.SYS_SETRESUID, nobody}} {
			if _, _, errno := unix.RawSyscall(call[0], call[1], call[1], call[1]); errno != 0 {
				return errno
			}
		}
		bit := held[0].Permitted & (1 << capability)
		kept[0] = unix.CapUserData{Effective: bit, Permitted: bit, Inheritable: bit}
	}
	err := unix.Capset(&header, &kept[0])
	if err == nil && kept[0].Permitted != 0 {
		err = unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_RAISE, capability, 0, 0)
	}
	if err == nil && o.Namespaces {
		// This comes after the change of user, which would clear it. The death of
		// the first process in a PID namespace ends all the others.
		err = unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(unix.SIGKILL), 0, 0, 0)
	}
	return errors.Join(err, unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
}

func (o order) restrictFiles() error {
	versions := []landlock.Config{landlock.V1, landlock.V2, landlock.V3, landlock.V4, landlock.V5, landlock.V6}
	scratch := landlock.RWDirs(append([]string{o.Scratch}, o.Writable...)...)
	if o.Landlock > 1 {
		scratch = scratch.WithRefer()
	}
	rules := []landlock.Rule{scratch, landlock.RWFiles("/dev/null")}
	system := []string{
		"/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share", "/usr/local/lib", "/bin", "/lib", "/lib64",
		"/nix/store", "/etc/ld.so.cache", "/dev/random", "/dev/urandom", "/dev/zero",
	}
	for _, path := range append(system, o.Readable...) {
		switch info, err := os.Stat(path); {
		case err != nil:
		case info.IsDir():
			rules = append(rules, landlock.RODirs(path))
		default:
			rules = append(rules, landlock.ROFiles(path))
		}
	}
	ruleset, flags, err := versions[min(o.Landlock, len(versions))-1].NewRulesetFD(rules...)
	if err != nil {
		return err
	}
	return errors.Join(llsys.LandlockRestrictSelf(ruleset, flags), unix.Close(ruleset))
}
