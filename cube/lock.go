package cube

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"syscall"
)

// ErrInUse is why a cube that another process holds cannot be opened.
var ErrInUse = errors.New("in use by another process")

func inUse(path string, pid int) error {
	if pid <= 0 {
		return fmt.Errorf("%s is %w; close that one first", path, ErrInUse)
	}
	return fmt.Errorf("%s is %w (PID %d); close that one first", path, ErrInUse, pid)
}

// hold is the right to a cube's file: one writer's, or that of any number of readers.
//
// DuckDB takes a record lock (fcntl), which a process loses when any of its code
// closes the same file, and which does not stop that process from opening it twice.
// So a hold is a flock, with the record lock beside it for other DuckDB clients.
type hold struct {
	file     *os.File
	readOnly bool
}

func acquire(path string, readOnly bool) (*hold, error) {
	flag, kind := os.O_RDWR, syscall.LOCK_EX
	if readOnly {
		flag, kind = os.O_RDONLY, syscall.LOCK_SH
	}
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return nil, err
	}
	h := &hold{file, readOnly}
	refused := taken(h.flock(kind | syscall.LOCK_NB))
	if !refused && taken(h.renew()) {
		// Where the two kinds of lock are one, as on NFS, the flock itself is in the way.
		_ = h.flock(syscall.LOCK_UN)
		refused = taken(h.renew())
	}
	if refused {
		defer h.release()
		return nil, inUse(path, h.rival())
	}
	// The last holder may have removed or replaced the file.
	held, _ := file.Stat()
	if named, err := os.Stat(path); err != nil || !os.SameFile(held, named) {
		h.release()
		return acquire(path, readOnly)
	}
	return h, nil
}

func taken(err error) bool { return errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES) }

func (h *hold) flock(how int) error { return syscall.Flock(int(h.file.Fd()), how) }

func (h *hold) record() *syscall.Flock_t {
	if h.readOnly {
		return &syscall.Flock_t{Type: syscall.F_RDLCK}
	}
	return &syscall.Flock_t{Type: syscall.F_WRLCK}
}

// renew takes the record lock, which may have been lost.
func (h *hold) renew() error { return syscall.FcntlFlock(h.file.Fd(), syscall.F_SETLK, h.record()) }

// rival returns the id of a process that has the file, or 0.
func (h *hold) rival() int {
	if lock := h.record(); syscall.FcntlFlock(h.file.Fd(), syscall.F_GETLK, lock) == nil && lock.Type != syscall.F_UNLCK {
		return int(lock.Pid)
	}
	info, err := h.file.Stat()
	if err != nil {
		return 0
	}
	locks, _ := os.ReadFile("/proc/locks")
	found := regexp.MustCompile(fmt.Sprintf(`FLOCK +\w+ +\w+ +(\d+) \w+:\w+:%d `, info.Sys().(*syscall.Stat_t).Ino)).FindSubmatch(locks)
	if found == nil {
		return 0
	}
	pid, _ := strconv.Atoi(string(found[1]))
	return pid
}

func (h *hold) release() {
	if h != nil {
		// Closing is not enough while a child that is being started shares the descriptor.
		_ = h.flock(syscall.LOCK_UN)
		_ = h.file.Close()
	}
}
