package duck

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
)

// A log starts with logHeader. Each entry is its size, a checksum and its content, and commitEntry ends a transaction.
const (
	logHeader   = "\x64\x00\x62\x65\x00\x02\xff\xff"
	commitEntry = "\x64\x00\x64\xff\xff"
	entryHead   = 16
)

// trimLog cuts off a transaction that a crash left unfinished. DuckDB rolls most of one
// back, but keeps the row groups of a large insert, whose ids later rows would then share.
// A log in a layout other than the known one is left as it is.
func trimLog(path string) error {
	f, err := os.OpenFile(Log(path), os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	head := make([]byte, entryHead+len(commitEntry))
	if n, _ := f.ReadAt(head, 0); err != nil || !bytes.HasPrefix(head[:n], []byte(logHeader)) {
		return err
	}
	committed := int64(0)
	for at := int64(len(logHeader)); ; {
		if _, err := f.ReadAt(head, at); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		size := binary.LittleEndian.Uint64(head)
		if size > uint64(info.Size()-at-entryHead) {
			break
		}
		if at += entryHead + int64(size); size == uint64(len(commitEntry)) && string(head[entryHead:]) == commitEntry {
			committed = at
		}
	}
	switch committed {
	case info.Size():
		return nil
	case 0:
		return os.Remove(Log(path))
	}
	return errors.Join(f.Truncate(committed), f.Sync())
}
