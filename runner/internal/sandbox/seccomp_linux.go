package sandbox

import (
	"os"
	"slices"
	"strings"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/sys/unix"
)

// allowedCalls is what an interpreter and ordinary programs need. Notably
// absent: sockets, tracing, leaving the process group, kernel objects that
// outlive a process, and the changes to files that Landlock does not govern
// (modes, owners, times and attributes).
const allowedCalls = `
	read write readv writev pread64 pwrite64 preadv pwritev lseek sendfile copy_file_range
	open openat creat close close_range dup dup2 dup3 pipe pipe2 fcntl ioctl flock fsync fdatasync ftruncate fadvise64
	stat fstat lstat newfstatat fstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents getdents64
	getcwd chdir fchdir mkdir mkdirat rmdir rename renameat renameat2 link linkat symlink symlinkat unlink unlinkat umask
	poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd eventfd2
	socketpair sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt setsockopt
	brk mmap munmap mremap mprotect madvise msync mincore membarrier
	rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack restart_syscall
	kill tkill tgkill pause alarm setitimer getitimer timer_create timer_settime timer_gettime timer_delete
	timerfd_create timerfd_settime timerfd_gettime
	clone clone3 fork vfork execve exit exit_group wait4 waitid futex set_tid_address set_robust_list rseq arch_prctl prctl
	sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max sched_get_priority_min getpriority getcpu
	nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage getrlimit setrlimit prlimit64
	getpid getppid gettid getpgid getpgrp getsid getuid geteuid getgid getegid getresuid getresgid getgroups
	uname sysinfo getrandom seccomp`

// refusal denies one system call when any one of its conditions holds.
type refusal struct {
	name string
	when []seccomp.ArgumentConditions
}

func argument(n uint32, operation seccomp.Operation, v uint64) seccomp.ArgumentConditions {
	return seccomp.ArgumentConditions{{Argument: n, Operation: operation, Value: v}}
}

// oneOf matches a 32-bit argument. The kernel ignores the register's upper
// half, so anything there matches too.
func oneOf(n uint32, values ...uint64) []seccomp.ArgumentConditions {
	when := []seccomp.ArgumentConditions{argument(n, seccomp.GreaterOrEqual, 1<<32)}
	for _, v := range values {
		when = append(when, argument(n, seccomp.Equal, v))
	}
	return when
}

// evasiveOpen matches flags that truncate a file without asking to write it,
// which Landlock governs only from version 3, or that ask for no access at all.
func evasiveOpen(n uint32) []seccomp.ArgumentConditions {
	return []seccomp.ArgumentConditions{
		slices.Concat(argument(n, seccomp.BitsSet, unix.O_TRUNC), argument(n, seccomp.BitsNotSet, unix.O_ACCMODE)),
		slices.Concat(argument(n, seccomp.BitsSet, unix.O_WRONLY), argument(n, seccomp.BitsSet, unix.O_RDWR)),
	}
}

func (o order) refusals() []refusal {
	const (
		newNamespace = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET |
			unix.CLONE_NEWIPC | unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP
		fioSetOwn = 0x8901
	)
	// No signal may reach the harness. Where the kernel would let one leave the
	// sandbox, none may be sent at all. The exception is SIGKILL to the whole
	// group, with which the harness ends everything when its input ends.
	target := []seccomp.ArgumentConditions{argument(0, seccomp.Equal, uint64(os.Getpid())), argument(0, seccomp.GreaterOrEqual, 1<<31)}
	if !o.Namespaces && o.Landlock < signalScopes {
		target = []seccomp.ArgumentConditions{argument(0, seccomp.NotEqual, 0)}
	}
	toGroup := slices.Concat(argument(0, seccomp.Equal, 0), argument(1, seccomp.NotEqual, uint64(unix.SIGKILL)))
	return []refusal{
		{"open", evasiveOpen(1)},
		{"openat", evasiveOpen(2)},
		{"kill", append(slices.Clone(target), toGroup)},
		{"tkill", target},
		{"tgkill", target},
		{"prlimit64", []seccomp.ArgumentConditions{argument(0, seccomp.NotEqual, 0)}},
		{"clone", []seccomp.ArgumentConditions{argument(0, seccomp.BitsSet, newNamespace)}},
		// These send signals through a file.
		{"fcntl", oneOf(1, unix.F_SETOWN, unix.F_SETOWN_EX)},
		{"ioctl", oneOf(1, fioSetOwn, unix.SIOCSPGRP, unix.FS_IOC_SETFLAGS)},
		// A datagram socket could send to any path.
		{"socketpair", []seccomp.ArgumentConditions{argument(1, seccomp.BitsSet, unix.SOCK_DGRAM)}},
	}
}

// restrictCalls stacks one filter for each rule; the kernel takes the strictest answer.
func (o order) restrictCalls() error {
	info, err := arch.GetInfo("")
	if err != nil {
		return err
	}
	allowed := slices.DeleteFunc(strings.Fields(allowedCalls), func(name string) bool {
		_, known := info.SyscallNames[name]
		return !known
	})
	// The arguments of clone3 cannot be inspected. This error makes the C library use clone.
	groups := []seccomp.SyscallGroup{{Action: seccomp.ActionErrno | seccomp.Action(unix.ENOSYS), Names: []string{"clone3"}}}
	for _, r := range o.refusals() {
		if !slices.Contains(allowed, r.name) {
			continue // this architecture lacks it
		}
		group := seccomp.SyscallGroup{Action: seccomp.ActionErrno}
		for _, conditions := range r.when {
			group.NamesWithCondtions = append(group.NamesWithCondtions, seccomp.NameWithConditions{Name: r.name, Conditions: conditions})
		}
		groups = append(groups, group)
	}
	policies := []seccomp.Policy{{DefaultAction: seccomp.ActionErrno, Syscalls: []seccomp.SyscallGroup{{Action: seccomp.ActionAllow, Names: allowed}}}}
	for _, group := range groups {
		policies = append(policies, seccomp.Policy{DefaultAction: seccomp.ActionAllow, Syscalls: []seccomp.SyscallGroup{group}})
	}
	for _, policy := range policies {
		if err := seccomp.LoadFilter(seccomp.Filter{Policy: policy}); err != nil {
			return err
		}
	}
	return nil
}
